import { recordSchema, treeSchema } from '@gistree/core';
import { hierarchySchema } from '@gistree/hierarchy/schema';
import { expect, test } from 'vitest';
import { z } from 'zod';

test.each(Object.entries({ record: recordSchema, tree: treeSchema, hierarchy: hierarchySchema }))(
  'the published JSON Schema of a %s is the one in use',
  async (name, schema) => {
    // As input, so that a field that a later release adds does not make a file invalid.
    const published = { title: `gistree ${name}`, ...z.toJSONSchema(schema, { io: 'input' }) };
    await expect(`${JSON.stringify(published, null, 2)}\n`).toMatchFileSnapshot(`../../docs/schemas/${name}.json`);
  },
);
