import type { VNode } from 'preact';
import { Markdown } from '../../parts/markdown.tsx';
import { Section } from '../../parts/page.tsx';
import { Problem } from '../../parts/problem.tsx';
import { Loaded } from '../../parts/states.tsx';
import { hrefOf, parseRoute, type Route } from '../../route.ts';
import { api, download, getText } from '../../service/api.ts';
import { useResource } from '../../service/resource.ts';
import { useTask } from '../../service/task.ts';

const INDEX = '00-index.md';

/** What the index links to, less the parts of a split file, which their hub lists. */
function filesIn(index: string): string[] {
  const paths = Array.from(index.matchAll(/\]\(\.\/([\w./-]+)\)/g), ([, path]) => String(path));
  return [...new Set([INDEX, ...paths.filter((path) => !/-\d{3,}\.md$/.test(path))])].sort();
}

export function Files({ sessionId, path, query }: Route & { sessionId: string }): VNode {
  const file = path.join('/') || INDEX;
  const addressOf = (name: string): string => api(['meetings', sessionId, 'packet', ...name.split('/')]);
  const index = useResource(addressOf(INDEX), getText);
  const content = useResource(addressOf(file), getText);
  const saving = useTask();

  function resolve(link: string): string {
    const { pathname, hash } = new URL(link, `packet://packet/${file}`);
    return hrefOf(['meetings', sessionId, 'files', ...parseRoute(pathname).path], { at: parseRoute(hash).path[0] });
  }
  const save = (): Promise<void> => download(addressOf(file), file.replace(/.*\//, ''));

  return (
    <div class="columns">
      <div>
        <div class="file-head">
          <code>{file}</code>
          <button type="button" class="link" onClick={() => saving.run(save)}>
            Download
          </button>
        </div>
        <Problem error={saving.error} />
        <Loaded from={content}>
          {(text) =>
            file.endsWith('.md') ? (
              <Markdown key={file} text={text} resolve={resolve} anchor={query.at} />
            ) : (
              <pre class="plain">{text}</pre>
            )
          }
        </Loaded>
      </div>
      <div class="aside">
        <Section title="The packet">
          <ul class="topic-links">
            {filesIn(index.data ?? '').map((name) => (
              <li key={name}>
                <a
                  href={resolve(`/${name}`)}
                  aria-current={name === file.replace(/-\d{3,}\.md$/, '.md') ? 'page' : undefined}
                >
                  {name}
                </a>
              </li>
            ))}
          </ul>
        </Section>
      </div>
    </div>
  );
}
