import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { openArchive } from '@gistree/pipeline';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { z } from 'zod';
import * as library from '../../apps/cli/src/library/index.ts';
import { SCHEMAS } from '../../apps/cli/src/library/schemas.ts';
import { createProgram } from '../../apps/cli/src/program.ts';
import { CACHE, ROOT, type Surroundings, spawnGistree } from './cli.ts';
import { spawnServer } from './service.ts';

// The public surface as a list of facts, such as "flag run --force". A later release may add facts, and remove none.

const PLANNING = '2026-03-10-09-30-quarterly-planning';

const JSON_COMMANDS = [
  'run examples/meetings examples/hierarchies/company.csv',
  'run examples/meetings --dry-run',
  'read examples/meetings/library-board.md',
  `reconstruct gistree-archive/trees/${PLANNING}.json`,
  'verify gistree-archive',
  'verify absent',
  'search checkout',
  'actions',
  'list',
  'ask checkout',
  `show ${PLANNING}`,
  `show ${PLANNING} --utterances 1-2`,
  'export --output items.csv',
  'remove --before 2027-01-01 --dry-run',
  'dialogue examples/dialogues',
  'hierarchy examples/hierarchies/school.md',
  'hierarchy examples/hierarchies/school.md --yes',
  'doctor',
];
/** On a series of two meetings. KEY is its first item's, and `_` a space within a word. */
const SERIES_COMMANDS = [
  'actions --status open',
  'mark KEY done --note checked',
  'people',
  'people merge Ines_Varga Pavel_Okoro',
  'people split Ines_Varga Pavel_Okoro',
  'history Norvan',
  'brief ops',
  'digest --from 2026-05-01 --to 2026-05-31',
];
const CLIENT_COMMANDS = [
  'submit examples/meetings --wait',
  'status',
  'schedule yearly examples --cron @yearly',
  'schedule',
  'schedule yearly --delete',
];

function pathsIn(value: unknown, path: string): string[] {
  if (Array.isArray(value)) return value.flatMap((element) => pathsIn(element, `${path}[]`));
  if (typeof value !== 'object' || !value) return [path];
  return Object.entries(value).flatMap(([key, inner]) => [`${path}.${key}`, ...pathsIn(inner, `${path}.${key}`)]);
}

// biome-ignore lint/suspicious/noExplicitAny: it walks whatever the document holds
type Node = any;

function fieldsIn(document: Node, schema: Node, path: string, seen: string[] = []): string[] {
  if (!schema || seen.includes(schema.$ref)) return [];
  if (schema.$ref) {
    const [, ...steps] = schema.$ref.split('/');
    const target = steps.reduce((node: Node, step: string) => node[step], document);
    return fieldsIn(document, target, path, [...seen, schema.$ref]);
  }
  return [
    path,
    ...(schema.enum ?? []).map((value: unknown) => `${path}=${value}`),
    ...(schema.anyOf ?? schema.oneOf ?? []).flatMap((choice: Node) => fieldsIn(document, choice, path, seen)),
    ...fieldsIn(document, schema.items, `${path}[]`, seen),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, inner]) =>
      fieldsIn(document, inner, `${path}.${name}`, seen),
    ),
  ];
}

function routesIn(document: Node): string[] {
  const bodies = (holder: Node, path: string) =>
    Object.entries<Node>(holder?.content ?? {}).flatMap(([type, { schema }]) =>
      fieldsIn(document, schema, `${path} ${type} `),
    );
  return Object.entries<Node>(document.paths).flatMap(([path, operations]) =>
    Object.entries<Node>(operations).flatMap(([method, { parameters = [], requestBody, responses }]) => {
      const route = `route ${method} ${path}`;
      return [
        ...parameters.flatMap((parameter: Node) =>
          fieldsIn(document, parameter.schema, `${route} ${parameter.in} ${parameter.name}`),
        ),
        ...bodies(requestBody, `${route} body`),
        ...Object.entries(responses).flatMap(([status, reply]) =>
          status.endsWith('XX') ? [] : [`${route} ${status}`, ...bodies(reply, `${route} ${status}`)],
        ),
      ];
    }),
  );
}

async function libraryFacts(folder: string): Promise<string[]> {
  const archive = await library.openArchive(folder);
  await archive.close();
  const types = (['input', 'output'] as const).flatMap((io) =>
    Object.entries(SCHEMAS[io]).flatMap(([name, type]) => {
      const schema = z.toJSONSchema(type, { io, unrepresentable: 'any' });
      return fieldsIn(schema, schema, `library type ${name}`);
    }),
  );
  return [
    ...Object.keys(library).map((name) => `library export ${name}`),
    ...Object.keys(archive).map((name) => `library method ${name}`),
    ...types,
  ];
}

async function mcpFacts(url: string): Promise<string[]> {
  const client = new Client({ name: 'surface', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url)));
  const [{ tools }, { resourceTemplates }] = await Promise.all([client.listTools(), client.listResourceTemplates()]);
  await client.close();
  return [
    ...resourceTemplates.map(({ uriTemplate }) => `mcp resource ${uriTemplate}`),
    ...tools.flatMap(({ name, inputSchema, outputSchema }) => [
      ...fieldsIn(inputSchema, inputSchema, `mcp ${name} input`),
      ...fieldsIn(outputSchema, outputSchema, `mcp ${name} output`),
    ]),
  ];
}

/** Each command's flags, by its name, from its own help. */
export const flagsByCommand = (): Map<string, string[]> =>
  new Map(
    createProgram().commands.map((command) => [
      command.name(),
      Array.from(command.helpInformation().matchAll(/^ {2}(?:-\w, )?(--[a-z-]+)/gm), ([, flag = '']) => flag),
    ]),
  );

const spawned = (words: string[], surroundings: Surroundings) => spawnGistree(words, surroundings).ended;

/** Uses the product in an empty folder, and gives the facts that it shows. `again` runs a command that was spawned before. */
export async function surfaceIn(cwd: string, again = spawned): Promise<string[]> {
  cpSync(join(ROOT, 'examples'), join(cwd, 'examples'), { recursive: true });
  const facts = [...flagsByCommand()].flatMap(([name, flags]) => flags.map((flag) => `flag ${name} ${flag}`));
  const used = new Set<string>();
  let key = '';
  const note = async (command: string, env = {}) => {
    const words = command.split(' ').map((word) => (word === 'KEY' ? key : word.replace('_', ' ')));
    const { json, status } = await (used.has(words[0]) ? again : spawned)([...words, '--json'], { cwd, env });
    used.add(words[0]);
    facts.push(`exit ${command} = ${status}`, ...pathsIn(json, `json ${command} `));
  };
  for (const command of JSON_COMMANDS) await note(command);
  const series = await openArchive(join(cwd, 'series'), { cacheFolder: CACHE });
  await series.run(join(ROOT, 'test/cases/no-followup'));
  [{ key }] = (await series.items()).items;
  await series.close();
  for (const command of SERIES_COMMANDS) await note(command, { GISTREE_STORE: 'series' });
  facts.push(...(await libraryFacts(join(cwd, 'gistree-archive'))));
  const server = await spawnServer('served', ['--source-root', 'examples', '--allow-writes'], { cwd });
  try {
    for (const command of CLIENT_COMMANDS) await note(command, { GISTREE_URL: server.url });
    facts.push(...routesIn((await server.call('/openapi.json')).json), ...(await mcpFacts(server.url)));
  } finally {
    await server.kill();
  }
  return [...new Set(facts.map((fact) => fact.trim()))].sort();
}
