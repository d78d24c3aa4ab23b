// Prints the library's declarations. The types come from the schemas, so that the package needs no zod of its own.
import { readFileSync } from 'node:fs';
import { createAuxiliaryTypeStore, createTypeAlias, printNode, zodToTs } from 'zod-to-ts';
import { SCHEMAS } from './schemas.ts';

const auxiliaryTypeStore = createAuxiliaryTypeStore();
const types = (['input', 'output'] as const).flatMap((io) =>
  Object.entries(SCHEMAS[io]).map(([name, schema]) => {
    const alias = printNode(createTypeAlias(zodToTs(schema, { auxiliaryTypeStore, io }).node, name));
    // A strict object is printed with a signature that none of its own fields would fit.
    return `export ${alias.replace(/^ *\[x: string\]: never;\n/gm, '')}`;
  }),
);
const surface = readFileSync(new URL('surface.ts', import.meta.url), 'utf8').replace(
  /^\/\/.*\n|^import [^;]+;\n/gm,
  '',
);
console.log([surface, 'export declare const openArchive: OpenArchive;', ...types].join('\n'));
