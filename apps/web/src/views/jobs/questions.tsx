import type { Answers, HierarchyType, Interpretation, Top } from '@gistree/hierarchy/schema';
import type { Job } from '@gistree/pipeline/job';
import type { VNode } from 'preact';
import { counted } from '../../format.ts';
import { Options, onSubmit } from '../../parts/fields.tsx';
import { Problem } from '../../parts/problem.tsx';
import { api, post } from '../../service/api.ts';
import { useTask } from '../../service/task.ts';

const AUTO = 'Work it out';

const TYPES: Record<HierarchyType | 'auto', string> = {
  auto: AUTO,
  authority: 'Authority: who answers to whom',
  importance: 'Importance: what matters most',
  inclusion: 'Inclusion: what is part of what',
  complexity: 'Complexity: simple to intricate',
  developmental: 'Developmental: stage after stage',
  taxonomic: 'Taxonomic: kinds and subkinds',
};

const TOPS: Record<Top | 'auto', string> = {
  auto: AUTO,
  peak: 'The peak',
  foundation: 'The foundation',
  radial: 'Neither: radial',
};

/** The options above are all that the selects can give, and the server checks them again. */
function answersOf({ subject, type, levels, top, interpretation }: Record<string, string | undefined>): Answers {
  if (interpretation) return { interpretation: Number(interpretation) } as Answers;
  return { subject: subject?.trim() || 'auto', type, levels: levels ? Number(levels) : 'auto', top } as Answers;
}

function ThreeQuestions({ questions: [what, type, shape] }: { questions: string[] }): VNode {
  return (
    <>
      <fieldset>
        <legend>1. {what}</legend>
        <label class="field">
          <span>Subject</span>
          <input name="subject" maxLength={200} placeholder={AUTO} autocomplete="off" />
        </label>
      </fieldset>
      <fieldset>
        <legend>2. {type}</legend>
        <label class="field">
          <span>Type</span>
          <select name="type">
            <Options of={TYPES} />
          </select>
        </label>
      </fieldset>
      <fieldset>
        <legend>3. {shape}</legend>
        <label class="field">
          <span>Levels</span>
          <input name="levels" type="number" min={2} placeholder={AUTO} />
        </label>
        <label class="field">
          <span>At the top</span>
          <select name="top">
            <Options of={TOPS} />
          </select>
        </label>
      </fieldset>
    </>
  );
}

function Readings({ question, readings }: { question: string; readings: Interpretation[] }): VNode {
  return (
    <fieldset>
      <legend>{question}</legend>
      {readings.map(({ interpretation, description, total_levels, levels }) => (
        <div key={interpretation} class="reading">
          <label class="check">
            <input type="radio" name="interpretation" value={interpretation} required />
            {interpretation}. {description} ({counted(total_levels, 'level')})
          </label>
          <ol>
            {levels.map((names, level) => (
              <li key={level}>{names.join(', ')}</li>
            ))}
          </ol>
        </div>
      ))}
    </fieldset>
  );
}

export function Questions({ job, onAnswered }: { job: Job; onAnswered(): void }): VNode {
  const { id, questions = [], interpretations } = job;
  const task = useTask();
  const answer = (answers: Answers): void =>
    task.run(() => post(api(['jobs', id, 'answers']), answers).then(onAnswered));
  return (
    <form class="form questions" onSubmit={onSubmit((fields) => answer(answersOf(fields)))}>
      {interpretations?.length ? (
        <Readings question={questions.join(' ')} readings={interpretations} />
      ) : (
        <ThreeQuestions questions={questions} />
      )}
      <Problem error={task.error} />
      <button type="submit" class="primary" aria-busy={task.isRunning}>
        Draw it
      </button>
    </form>
  );
}
