// The CPU time of topics and the offline engine, in single-threaded tiktoken passes over the same text.
// usage: tsx bench/fit/cost.ts CORPUS_FOLDER
import type { Account } from '@gistree/core';
import { offlineEngine } from '@gistree/engines/offline';
import { outlineOf } from '@gistree/tree';
import { get_encoding } from 'tiktoken';
import { readCorpus } from './corpus.ts';

const meetings = readCorpus(process.argv[2] ?? '.');

async function secondsOf(work: () => Promise<void>): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

const ours = await secondsOf(async () => {
  for (const { transcript, day } of meetings) {
    // A list of its own, so that the analysis is freed after each meeting, as it is in a run.
    const own = { ...transcript, utterances: [...transcript.utterances] };
    const meeting = { ...own, day, outline: outlineOf(own, Infinity) };
    const account = {} as Account;
    const notes = await Promise.all(
      meeting.outline.windows.map((one) => offlineEngine.summarize(meeting, one, account)),
    );
    await offlineEngine.combine(meeting, notes, account);
  }
});
const encoding = get_encoding('o200k_base');
const pass = await secondsOf(async () => {
  for (const { transcript } of meetings) encoding.encode_ordinary(transcript.text);
});
console.log(`${ours.toFixed(1)} s against ${pass.toFixed(1)} s: ${(ours / pass).toFixed(1)} passes`);
