import { offlineEngine } from '@gistree/engines/offline';
import { outlineOf } from '@gistree/tree';
import { transcriptOf } from '../../../bench/fit/corpus.ts';

export function meetingOf(
  text,
  { day = '2026-03-10', name = 'meeting.txt', windowTokens = offlineEngine.windowTokens } = {},
) {
  const transcript = transcriptOf(name, Buffer.from(text));
  return {
    title: transcript.title,
    day,
    utterances: transcript.utterances,
    outline: outlineOf(transcript, windowTokens),
  };
}

/** Everything that the offline engine writes about a meeting, with the leaves' notes among the nodes'. */
export async function notesOf(meeting) {
  const { windows } = meeting.outline;
  const notes = await Promise.all(windows.map((window) => offlineEngine.summarize(meeting, window)));
  const whole = await offlineEngine.combine(meeting, notes);
  const leaves = windows.flatMap((window, index) =>
    window.leaves.map(({ path }, leaf) => [path, notes[index].leaves[leaf]]),
  );
  const sentiment = notes[0].sentiment && notes.flatMap((one) => one.sentiment);
  return { ...whole, nodes: { ...Object.fromEntries(leaves), ...whole.nodes }, sentiment };
}

/** The items in some lines of talk, after a greeting from each of three people. */
export async function itemsOf(...lines) {
  const text = ['Ana Reyes: Hello.', 'Ben Ito: Hello.', 'Cem Kaya: Hello.', ...lines].join('\n\n');
  return (
    await notesOf(
      meetingOf(
        text.replace(/^(Ana|Ben|Cem):/gm, (_, name) => `${name} ${{ Ana: 'Reyes', Ben: 'Ito', Cem: 'Kaya' }[name]}:`),
      ),
    )
  ).findings;
}
