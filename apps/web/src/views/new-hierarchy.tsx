import type { Job } from '@gistree/pipeline/job';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { onSubmit } from '../parts/fields.tsx';
import { Problem } from '../parts/problem.tsx';
import { go, hrefOf } from '../route.ts';
import { api, post } from '../service/api.ts';
import { useTask } from '../service/task.ts';
import { keep, recall, useKept } from '../visit.ts';
import { DropTarget } from './jobs/drop-target.tsx';

const EXAMPLE = '- Library\n  - Lending\n    - Front desk\n    - Mobile library\n  - Collections\n    - Archives';

interface Draft {
  content: string;
  /** Of the file that it came from, which is the subject if nothing else gives one. */
  name?: string;
}

const check = (body: object): Promise<{ content: string; fault: string | null }> =>
  post(api(['hierarchies', 'check']), body);

const base64Of = (file: File): Promise<string> =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split('base64,')[1] ?? '');
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

/** What a job that was started in this tab was given. */
export const draftOf = (jobId = ''): Draft | undefined => recall(jobId, 'drafts');

async function readDraft([file, ...others]: File[]): Promise<{ draft: Draft; fault: string | null }> {
  if (!file || others.length) throw new Error('A hierarchy is made from one file.');
  const { content, fault } = await check({ name: file.name, base64: await base64Of(file) });
  return { draft: { content, name: file.name }, fault };
}

/** For a page without the form: a dropped file leads there. */
export function DropForForm(): VNode {
  const task = useTask();
  async function open(files: File[]): Promise<void> {
    keep('dropped', (await readDraft(files)).draft, 'drafts');
    go(hrefOf(['hierarchies'], { draft: 'dropped' }));
  }
  return (
    <>
      <Problem error={task.error} />
      <DropTarget
        words="Drop to make a hierarchy"
        onDrop={(chosen) => task.run(async () => open((await chosen).map(({ file }) => file)))}
      />
    </>
  );
}

export function NewHierarchy({ draftId }: { draftId: string | undefined }): VNode {
  const [draft, setDraft] = useKept('draft', draftOf(draftId) ?? { content: '' });
  const [fault, setFault] = useState<string | null>(null);
  const task = useTask();

  async function start(): Promise<void> {
    const checked = await check({ content: draft.content });
    setFault(checked.fault);
    if (checked.fault) return;
    const job = await post<Job>(api(['hierarchies']), draft);
    keep(job.id, draft, 'drafts');
    go(hrefOf(['jobs', job.id]));
  }
  async function read(files: File[]): Promise<void> {
    const checked = await readDraft(files);
    setDraft(checked.draft);
    setFault(checked.fault);
  }
  function onChoice({ currentTarget }: Event): void {
    const input = currentTarget as HTMLInputElement;
    const files = [...(input.files ?? [])];
    if (files.length) task.run(() => read(files));
    // Otherwise the same file could not be chosen twice.
    input.value = '';
  }
  return (
    <form class="form" onSubmit={onSubmit(() => task.run(start))}>
      <label class="field">
        <span>An outline, a table, numbered levels or sentences{draft.name && `, from ${draft.name}`}</span>
        <textarea
          rows={10}
          required
          placeholder={EXAMPLE}
          value={draft.content}
          onInput={({ currentTarget }) => {
            setDraft({ content: currentTarget.value });
            setFault(null);
          }}
        />
      </label>
      <Problem error={task.error ?? fault} />
      <div class="tools">
        <button type="submit" class="primary" aria-busy={task.isRunning}>
          Go on to three questions
        </button>
        <label class="button">
          Read a text file
          <input type="file" class="unseen" onChange={onChoice} />
        </label>
      </div>
      <DropTarget
        words="Drop to fill the form"
        onDrop={(chosen) => task.run(async () => read((await chosen).map(({ file }) => file)))}
      />
    </form>
  );
}
