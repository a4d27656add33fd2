// Colours for HLSL and for listings. They go by the look of a word alone.

import { StreamLanguage } from "@codemirror/language";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";

const KEYWORDS = `break case cbuffer centroid class column_major const continue default discard do else enum false
  for groupshared if in inline inout linear namespace nointerpolation noperspective operator out packoffset precise
  register return row_major sizeof snorm static struct switch tbuffer template this true typedef typename uniform
  unorm using while`;

const KEYWORD = new RegExp(`(${KEYWORDS.split(/\s+/).join("|")})\\b`);
const NUMERIC = /(void|bool|dword|half|double|vector|matrix|(min1[026])?(u?int|float)(\d+_t)?)(\d(x\d)?)?\b/;
const RESOURCE =
  /(RW|RasterizerOrdered|Feedback)?(Texture\w+|(\w+)?Buffer|Sampler\w*State|Ray(Query|Desc|tracing\w+))\b/;
const NUMBER = /0x[\da-f]+\w*|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\w*/i;
const STRING = /"([^\\"]|\\.)*"?/;

export const hlsl = StreamLanguage.define(
  simpleMode({
    start: [
      { regex: /\/\/.*/, token: "comment" },
      { regex: /\/\*/, token: "comment", next: "comment" },
      { regex: /#\s*\w+|SV_\w+/, token: "meta" },
      { regex: STRING, token: "string" },
      { regex: KEYWORD, token: "keyword" },
      { regex: NUMERIC, token: "typeName" },
      { regex: RESOURCE, token: "typeName" },
      { regex: NUMBER, token: "number" },
      { regex: /\w+/, token: null },
      { regex: /[{(]/, indent: true },
      { regex: /[})]/, dedent: true },
    ],
    comment: [
      { regex: /.*?\*\//, token: "comment", next: "start" },
      { regex: /.*/, token: "comment" },
    ],
    languageData: { commentTokens: { line: "//" }, indentOnInput: /^\s*\}$/ },
  }),
);

export const assembly = StreamLanguage.define(
  simpleMode({
    start: [
      { regex: /;.*/, token: "comment" },
      { regex: STRING, token: "string" },
      { regex: /Op[A-Z]\w+|resource\.[\w.]+|@(dx|llvm)\.[\w.]+/, token: "keyword" },
      { regex: /[%@!^#][\w.]+/, token: null },
      { regex: NUMERIC, token: "typeName" },
      { regex: /(i\d+|ptr)\b/, token: "typeName" },
      { regex: NUMBER, token: "number" },
      { regex: /\w+/, token: null },
    ],
  }),
);
