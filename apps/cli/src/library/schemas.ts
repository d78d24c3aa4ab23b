import * as core from '@gistree/core';
import * as pipeline from '@gistree/pipeline';

/** What callers give, where a field with a default may be left out, and what they get. */
export const SCHEMAS = {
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
