// What `bundle.js` supplies.

/** The code of `worker.ts`. */
declare const WORKER: string;

declare module "*.md" {
  const text: string;
  export default text;
}
