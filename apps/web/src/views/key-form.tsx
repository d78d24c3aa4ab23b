import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { onSubmit } from '../parts/fields.tsx';
import { Page } from '../parts/page.tsx';
import { Problem } from '../parts/problem.tsx';
import { setKey } from '../service/key.ts';

export function KeyForm({ wasWrong }: { wasWrong: boolean }): VNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), []);
  return (
    <div class="gate">
      <Page title="This archive needs a key" lead="Whoever runs this server can give you one.">
        <Problem error={wasWrong && 'The server does not know that key.'} />
        <form class="form" onSubmit={onSubmit(({ key = '', remember }) => setKey(key.trim(), Boolean(remember)))}>
          <label class="field">
            <span>Key</span>
            <input
              ref={input}
              name="key"
              type="password"
              autocomplete="current-password"
              pattern="\s*[!-~]+\s*"
              title="A key has Latin letters, digits and signs, and no spaces"
              required
            />
          </label>
          <label class="check">
            <input name="remember" type="checkbox" /> Remember it on this device
          </label>
          <button type="submit" class="primary">
            Open the archive
          </button>
        </form>
      </Page>
    </div>
  );
}
