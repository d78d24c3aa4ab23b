import {
  type Account,
  type Engine,
  type Gap,
  hasCode,
  joinFindings,
  type Meeting,
  type MeetingNotes,
  messageOf,
  plural,
  sum,
  type WindowNotes,
} from '@gistree/core';
import type { Asker } from './model/model.ts';
import { readWindow } from './notes/read-window.ts';
import { entriesOf, findingsOf, reconcile } from './notes/reconcile.ts';
import { writeSections } from './notes/sections.ts';
import { windowTokensOf } from './notes/window-question.ts';
import type { Setup } from './setup.ts';

/** An engine whose words a model writes. `standIn` writes what the model cannot, and each such place is a gap. */
export function createEngine(
  setup: Setup,
  modelOf: (setup: Setup, account: Account) => Asker,
  standIn: Engine,
): Engine {
  async function combine(meeting: Meeting, notes: readonly WindowNotes[], account: Account): Promise<MeetingNotes> {
    const model = modelOf(setup, account);
    const { first, last } = meeting.outline.root;
    const gaps: Gap[] = [];
    const noteGap = (what: string, error: unknown): void => {
      if (!hasCode(error, 'model_failed')) throw error;
      gaps.push({ first, last, reason: `${what}: ${messageOf(error)}` });
    };

    const entries = entriesOf(
      joinFindings(notes.flatMap(({ findings }) => findings ?? [])),
      notes.flatMap(({ followUps }) => followUps ?? []),
    );
    // A meeting that was read at once was reconciled as it was read.
    if (notes.some(({ followUps }) => followUps)) {
      await reconcile(model, entries).catch((error) => noteGap('items were not merged', error));
    }
    const findings = findingsOf(entries);

    const leaves = notes.flatMap((window) => window.leaves);
    const calledOff = entries.filter(({ fate }) => fate === 'cancelled').map(({ item }) => item.text);
    const words = await writeSections(model, setup, meeting, leaves, calledOff).catch(async (error) => {
      noteGap('the summary and topics were not written', error);
      const { summary, nodes, topics } = await standIn.combine(meeting, notes, account);
      // The model's notes on the leaves are good.
      for (const { path } of meeting.outline.windows.flatMap((window) => window.leaves)) delete nodes[path];
      return { summary, nodes, topics };
    });

    const dropped = sum(notes.map((window) => window.dropped ?? 0));
    const warning = `Dropped ${plural(dropped, 'item')} from the model for want of a quote that is in the transcript`;
    return { ...words, findings, gaps, warnings: dropped ? [warning] : [] };
  }

  return {
    windowTokens: windowTokensOf(setup.contextTokens, setup),
    summarize(meeting, window, account) {
      const reader = { model: modelOf(setup, account), wishes: setup };
      return readWindow({ ...reader, standIn: (part) => standIn.summarize(meeting, part, account) }, meeting, window);
    },
    combine,
  };
}
