// A texture access: its picture, its operands, and what the picture cannot show.

import element from "crelt";
import type { Access, Operand } from "./answer";
import { table } from "./table";
import { drawTexture, FACES, MAX_LEVELS } from "./texture";

/** From this level on, a texture of the picture's usual size would not have it. */
const HIGH_LEVEL = 4;
const FLOAT_DIGITS = 7;

const REMOVED =
  "No instruction comes from this access: it was merged with an equal one, or its result is not used, or it never runs.";
const OUT_OF_BOUNDS =
  "Direct3D reads zeros there and drops writes. In Vulkan that is undefined without robust image access.";
const FOOTPRINTS = {
  Point: "",
  Square: "A gather reads one channel from each of the four texels around its location.",
  Scattered:
    "This gather reads one channel from each of four texels, each at its own offset from the location.",
};

export function describeAccess(access: Access) {
  const value = ({ axis, text, value }: Operand) => {
    if (value === null) return access.isRemoved ? "" : "at run time";
    const number = Number(value.toPrecision(FLOAT_DIGITS));
    if (axis === "face") return `= ${FACES[value]?.name}`;
    return text === String(number) ? "" : `= ${number}`;
  };
  const rows = access.operands.map((operand) => [
    element("span", { class: operand.axis }, operand.axis),
    element(operand.range ? "code" : "i", operand.text),
    value(operand),
  ]);
  const remarks = [
    access.isRemoved ? REMOVED : "",
    aboutFootprint(access),
    aboutLevel(access),
    aboutPlace(access),
  ];
  return element(
    "article",
    element("h2", access.kind, " ", element("code", access.operation)),
    remarks.filter((remark) => remark).map((remark) => element("p", { class: "remark" }, remark)),
    element("figure", drawTexture(access), table(rows)),
  );
}

const coordinates = ({ operands }: Access) => operands.filter(({ axis }) => ["x", "y", "z"].includes(axis));

function aboutFootprint(access: Access) {
  const isExample = access.footprint === "Square" && coordinates(access).some(({ value }) => value === null);
  return FOOTPRINTS[access.footprint] + (isExample ? " The four that are marked are an example." : "");
}

function aboutLevel({ operands, isNormalised }: Access) {
  const level = operands.find(({ axis }) => axis === "level")?.value ?? 0;
  if (level >= 0 && level < HIGH_LEVEL) return "";
  const effect = isNormalised ? "Sampling takes the nearest level that exists." : OUT_OF_BOUNDS;
  if (level < 0) return `Level ${level} is out of range: levels count from 0. ${effect}`;
  const last = MAX_LEVELS - 1;
  if (level > last)
    return `Level ${level} is out of range: Direct3D's largest texture has levels 0 to ${last}. ${effect}`;
  const whole = Math.ceil(level);
  return `Level ${whole} is out of range unless a side of the texture is at least ${2 ** whole} texels. ${effect}`;
}

function aboutPlace(access: Access) {
  const isOutside = ({ value }: Operand) =>
    value !== null && (value < 0 || (access.isNormalised && value > 1));
  if (!coordinates(access).some(isOutside)) return "";
  const effect = access.isNormalised ? "The sampler's address mode says what is read there." : OUT_OF_BOUNDS;
  return `This place is outside the texture. ${effect}`;
}
