// Prints the library's declarations. The types come from the schemas, so that the package needs no zod of its own.
import { readFileSync } from 'node:fs';
import * as core from '@gistree/core';
import * as pipeline from '@gistree/pipeline';
import { createAuxiliaryTypeStore, createTypeAlias, printNode, zodToTs } from 'zod-to-ts';

/** What callers give, where a field with a default may be left out, and what they get. */
const SCHEMAS = {
  input: {
    ArchiveOptions: pipeline.settingsSchema,
    Options: core.optionsSchema,
    MeetingFilter: pipeline.meetingFilterSchema,
    SearchFilter: pipeline.searchFilterSchema,
    AskFilter: pipeline.askFilterSchema,
    ItemFilter: pipeline.itemFilterSchema,
    Mark: pipeline.markSchema,
    PeopleFilter: pipeline.peopleFilterSchema,
    HistoryFilter: pipeline.historyFilterSchema,
    BriefFilter: pipeline.briefFilterSchema,
    DigestFilter: pipeline.digestFilterSchema,
  },
  output: {
    MarkedItem: pipeline.markedItemSchema,
    People: pipeline.peopleSchema,
    History: pipeline.historySchema,
    Brief: pipeline.briefSchema,
    Digest: pipeline.digestSchema,
    RunReport: core.runReportSchema,
    MeetingRecord: core.recordSchema,
    MeetingPage: pipeline.meetingPageSchema,
    SearchResult: pipeline.searchResultSchema,
    AskResult: pipeline.askResultSchema,
    ItemList: pipeline.itemListSchema,
    ShownNode: pipeline.shownNodeSchema,
    ShownUtterances: pipeline.shownUtterancesSchema,
    Verification: pipeline.verificationSchema,
  },
};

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
