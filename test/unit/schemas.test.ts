import { recordSchema, treeSchema } from '@gistree/core';
import { hierarchySchema } from '@gistree/hierarchy/schema';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';

test.each(Object.entries({ record: recordSchema, tree: treeSchema, hierarchy: hierarchySchema }))(
  'the published JSON Schema of a %s is the one in use',
  async (name, schema) => {
    // The API names the tree in zod's registry, and another test may have loaded the API in this process.
    const given = z.globalRegistry.get(treeSchema);
    z.globalRegistry.remove(treeSchema);
    onTestFinished(() => void (given && z.globalRegistry.add(treeSchema, given)));
    // As input, so that a field that a later release adds does not make a file invalid.
    const published = { title: `gistree ${name}`, ...z.toJSONSchema(schema, { io: 'input' }) };
    await expect(`${JSON.stringify(published, null, 2)}\n`).toMatchFileSnapshot(`../../docs/schemas/${name}.json`);
  },
);
