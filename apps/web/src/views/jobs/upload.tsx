import type { Job } from '@gistree/pipeline/job';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { counted } from '../../format.ts';
import { Problem } from '../../parts/problem.tsx';
import { go, hrefOf, type Route } from '../../route.ts';
import { api, postForm } from '../../service/api.ts';
import { type Chosen, formOf, fromPicker } from './chosen-files.ts';

interface Progress {
  sending?: { files: number; share: number };
  error?: unknown;
}

export interface Upload extends Progress {
  /** Sends the files as one job, and goes to its page. */
  start(chosen: Chosen[] | Promise<Chosen[]>): Promise<void>;
}

/** It belongs to the whole viewer, so files can be dropped on any page, and the reader may move on meanwhile. */
export function useUpload(route: Route): Upload {
  const [progress, setProgress] = useState<Progress>({});
  // Not on `hashchange`, which would draw the old page again, folded, before its place is noted.
  useEffect(() => setProgress((last) => (last.error ? {} : last)), [route]);

  async function start(choice: Chosen[] | Promise<Chosen[]>): Promise<void> {
    try {
      const chosen = await choice;
      if (!chosen.length) throw new Error('There are no files in that.');
      const show = (share: number): void => setProgress({ sending: { files: chosen.length, share } });
      show(0);
      const job = await postForm<Job>(api(['jobs']), formOf(chosen), show);
      setProgress({});
      go(hrefOf(['jobs', job.id]));
    } catch (error) {
      setProgress({ error });
    }
  }
  return { ...progress, start };
}

export function UploadStatus({ upload: { sending, error } }: { upload: Upload }): VNode {
  return (
    <div class="toast">
      <Problem error={error} />
      {sending && (
        <label class="notice">
          Sending {counted(sending.files, 'file')}… <progress value={sending.share} />
        </label>
      )}
    </div>
  );
}

export function DropZone({ upload }: { upload: Upload }): VNode {
  function onChange({ currentTarget }: Event): void {
    const input = currentTarget as HTMLInputElement;
    if (input.files?.length) void upload.start(fromPicker(input.files));
    // Otherwise the same file could not be chosen twice.
    input.value = '';
  }
  return (
    <div class="drop-zone">
      <p class="empty-title">Drop transcripts, folders or zips here</p>
      <p>Captions, chats, documents and exports. What the archive already has is not done twice.</p>
      <div class="tools">
        <label class="button primary">
          Choose files
          <input type="file" class="unseen" multiple onChange={onChange} />
        </label>
        <label class="button">
          Choose a folder
          <input type="file" class="unseen" {...{ webkitdirectory: true }} onChange={onChange} />
        </label>
      </div>
    </div>
  );
}
