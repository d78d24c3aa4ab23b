import { type Account, addUsage, type EngineName, inTimeZone, NO_USAGE, type Outcome, type Usage } from '@gistree/core';
import { readCatalogueHead } from '../archive/catalogue.ts';
import { meetingListOf } from '../archive/meeting-list.ts';
import type { OpenArchive } from '../archive/open-archive.ts';
import { detailsOf, readState } from '../archive/state.ts';
import { analyse } from '../meetings/analyse.ts';
import { processInput } from '../meetings/process.ts';
import { stateAfter } from '../meetings/publish.ts';
import type { Task } from '../meetings/task.ts';
import { rememberIn } from '../models/account.ts';
import { engineNameOf, modelAccessOf, usesModel } from '../models/engines.ts';
import { STAGE_VERSIONS } from '../models/versions.ts';
import { type Run, runOf } from '../run/run.ts';
import { surveyInput } from '../sources/fetch.ts';
import { writeJson } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import { DraftStore } from './draft-store.ts';
import type { Steps } from './plan.ts';

/** Takes a meeting through the real engine, with guessed answers where none is kept, and adds up the calls. */
async function estimate(run: Run, task: Task, followsAnother: boolean): Promise<Usage> {
  let usage = NO_USAGE;
  if (!usesModel(task.options)) return usage;
  // A draft of its own, so that its guesses are not held in memory for the rest of the batch.
  const draft = run.archive.over(new DraftStore(run.store));
  const account: Account = {
    remember: rememberIn(draft, KEYS.answers(task.sessionId)),
    spend: (_most, call) =>
      call((used) => {
        usage = addUsage(usage, used);
      }, new AbortController().signal),
    async pause() {},
  };
  await analyse(runOf(draft, run), task, account);
  const model =
    followsAnother &&
    (await modelAccessOf(task.options)?.connect({ ...task.options, ...run.options }, draft.settings, account, true));
  if (model) await (await import('../knowledge/judge.ts')).rehearseJudging(model, task.transcript.utterances);
  return usage;
}

/** Notes a meeting as written, without its text, so that the batch's later inputs find what they would in a run. */
async function pretendToPublish({ id, attempt, store, timezone }: Run, task: Task): Promise<void> {
  const { sessionId, options, transcript } = task;
  const { title, date, cutShort, source } = transcript;
  const before = await readState(store, sessionId);
  if (!before) return;
  const state = stateAfter(before, task, {
    ...{ at: new Date().toISOString(), by: id, attempt, options, versions: STAGE_VERSIONS, hasGaps: false, marks: [] },
    ...{ details: detailsOf(transcript), sourceSha256: source.sha256 },
    listing: {
      ...{
        sessionId,
        title,
        date: date && inTimeZone(date, timezone),
        cutShort,
        status: cutShort ? 'partial' : 'complete',
      },
      ...{
        engine: '',
        headline: '',
        duration: null,
        speakers: 0,
        decisions: null,
        actionItems: null,
        summaryTokens: 0,
        tokens: 0,
      },
    },
  });
  await writeJson(store, KEYS.state(sessionId), state);
  await store.put(KEYS.packetIndex(sessionId), '');
}

const asPending = (outcome: Outcome): Outcome =>
  outcome.planned ? { ...outcome, status: 'pending', reason: 'would be written' } : outcome;

/** The steps of a dry run: the real intake, on a `draft` that keeps its changes to itself, and estimates for the rest. */
export function rehearsal(draft: OpenArchive): Steps {
  const planned = new Set<string>();
  const ties = new Set<string>();
  const archived = new Map<string, Promise<string[]>>();
  /** The meetings of a series that an engine has written, which are all that it is shown. */
  async function writtenBy(engine: EngineName, series: string): Promise<string[]> {
    const head = Object.entries(await readCatalogueHead(draft.store));
    const periods = head.filter(([, period]) => Object.hasOwn(period.series ?? {}, series));
    return (await draft.keep(meetingListOf).rowsOf(periods)).flatMap(({ listing, making }) =>
      listing.series === series && making && engineNameOf(making.options) === engine ? listing.sessionId : [],
    );
  }
  /** Whether the model would be asked what it says of earlier meetings, as far as that is known without reading them. */
  async function followsAnother({ sessionId, transcript, options }: Task, series: string | null): Promise<boolean> {
    const { tiesOf } = await import('../knowledge/tracker.ts');
    const own = series ? [`/${series}`] : tiesOf({ ...transcript, sessionId });
    const isTied = own.some((tie) => ties.has(tie));
    for (const tie of own) ties.add(tie);
    const name = `${engineNameOf(options)} ${series}`;
    if (series && !archived.has(name)) archived.set(name, writtenBy(engineNameOf(options), series));
    const hasFellow = isTied || !!(await archived.get(name))?.some((other) => other !== sessionId);
    return hasFellow && !(await draft.store.has(KEYS.verdicts(sessionId)));
  }
  async function plan(run: Run, task: Task): Promise<Outcome> {
    const { source, sessionId, identity } = task;
    if (planned.has(identity)) return { source, status: 'unchanged', sessionId };
    planned.add(identity);
    const { title, date, series = null } = task.transcript;
    const meeting = { title, series: task.options.series ?? series, date: date && inTimeZone(date, run.timezone) };
    const usage = await estimate(run, task, usesModel(task.options) && (await followsAnother(task, meeting.series)));
    await pretendToPublish(run, task);
    return { source, status: 'completed', sessionId, planned: meeting, usage };
  }
  return {
    surveyInput: (batch, input) => surveyInput(runOf(draft, batch), input),
    processInput: async (batch, input) => (await processInput(runOf(draft, batch), input, plan)).map(asPending),
    async updateCatalogue() {},
    judgeWaiting: async () => ({ cursor: null, failed: 0 }),
  };
}
