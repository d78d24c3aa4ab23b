export { type FileInput, tellingPath } from './input.ts';
export { checkReading, findInputs, selectInputs } from './scan.ts';
