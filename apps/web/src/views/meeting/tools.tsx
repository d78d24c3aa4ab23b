import type { MeetingRecord } from '@gistree/core';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { nameOfMeeting } from '../../format.ts';
import { Problem } from '../../parts/problem.tsx';
import { go } from '../../route.ts';
import { useAbilities } from '../../service/abilities.ts';
import { api, download, request } from '../../service/api.ts';
import { forgetAnswers } from '../../service/resource.ts';
import { useTask } from '../../service/task.ts';

export function Tools({ record }: { record: MeetingRecord }): VNode {
  const { sessionId } = record;
  const { mayWrite } = useAbilities();
  const dialog = useRef<HTMLDialogElement>(null);
  const [saving, removal] = [useTask(), useTask()];
  const save = (): Promise<void> => download(api(['meetings', sessionId, 'export.html']), `${sessionId}.html`);
  async function remove(): Promise<void> {
    await request(api(['meetings', sessionId]), 'DELETE');
    forgetAnswers();
    go('#/meetings');
  }
  return (
    <>
      <button type="button" aria-busy={saving.isRunning} onClick={() => saving.run(save)}>
        Export as one page
      </button>
      {mayWrite && (
        <button type="button" class="quiet" onClick={() => dialog.current?.showModal()}>
          Remove…
        </button>
      )}
      <Problem error={saving.error} />
      <dialog ref={dialog} aria-labelledby="removal">
        <h2 id="removal">Remove {nameOfMeeting(record)}?</h2>
        <p>
          Its transcript, notes and files leave the archive for good, and later runs will not bring it back. The archive
          may hold the only copy.
        </p>
        <Problem error={removal.error} />
        <div class="tools">
          <button type="button" onClick={() => dialog.current?.close()}>
            Keep it
          </button>
          <button type="button" class="danger" aria-busy={removal.isRunning} onClick={() => removal.run(remove)}>
            Remove for good
          </button>
        </div>
      </dialog>
    </>
  );
}
