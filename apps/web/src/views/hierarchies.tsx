import type { Hierarchy } from '@gistree/hierarchy/schema';
import type { Job } from '@gistree/pipeline/job';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { counted, inWords, subjectOf } from '../format.ts';
import { onSubmit } from '../parts/fields.tsx';
import { Facts, Page, Section } from '../parts/page.tsx';
import { Picture } from '../parts/picture.tsx';
import { Loaded, LoadedPage, More, Problem, Warnings } from '../parts/states.tsx';
import { go, hrefOf } from '../route.ts';
import { api, post } from '../service/api.ts';
import { type Page as PageOf, useJson, usePages } from '../service/resource.ts';
import { useTask } from '../service/task.ts';

const EXAMPLE = '- Library\n  - Lending\n    - Front desk\n    - Mobile library\n  - Collections\n    - Archives';

function NewHierarchy(): VNode {
  const [content, setContent] = useState('');
  const [name, setName] = useState<string>();
  const task = useTask();
  async function start(): Promise<void> {
    const job = await post<Job>(api(['hierarchies']), { content, name });
    go(hrefOf(['jobs', job.id]));
  }
  async function read(file: File | undefined): Promise<void> {
    if (file) setContent(await file.text());
    setName(file?.name);
  }
  return (
    <form class="form" onSubmit={onSubmit(() => task.run(start))}>
      <label class="field">
        <span>An outline, a table, numbered levels or sentences</span>
        <textarea
          rows={10}
          required
          placeholder={EXAMPLE}
          value={content}
          onInput={({ currentTarget }) => setContent(currentTarget.value)}
        />
      </label>
      <Problem error={task.error} />
      <div class="tools">
        <button type="submit" class="primary" aria-busy={task.isRunning}>
          Go on to three questions
        </button>
        <label class="button">
          Read a text file
          <input
            type="file"
            class="unseen"
            onChange={({ currentTarget }) => task.run(() => read(currentTarget.files?.[0]))}
          />
        </label>
      </div>
    </form>
  );
}

export function Hierarchies(): VNode {
  const hierarchies = usePages<PageOf<{ name: string }>>(api(['hierarchies']));
  return (
    <Page title="Hierarchies" lead="Anything with levels, ordered and drawn.">
      <div class="columns">
        <Section title="Make one">
          <NewHierarchy />
        </Section>
        <Section title="In the archive">
          <Loaded from={hierarchies}>
            {({ items }) =>
              items.length ? (
                <ul class="topic-links">
                  {items.map(({ name }) => (
                    <li key={name}>
                      <a href={hrefOf(['hierarchies', name])}>
                        <span>{subjectOf(name)}</span> <span class="place">{name.slice(-8)}</span>
                      </a>
                    </li>
                  ))}
                </ul>
              ) : (
                <p class="none">None yet. Each meeting’s own is under its Picture tab.</p>
              )
            }
          </Loaded>
          <More of={hierarchies} />
        </Section>
      </div>
    </Page>
  );
}

function Levels({ hierarchy: { level_map, entities } }: { hierarchy: Hierarchy }): VNode {
  const names = new Map(entities.map(({ entity_id, name }) => [entity_id, name]));
  return (
    <ol class="rows measure">
      {level_map.map(({ level_number, level_name, description, entities: members }) => (
        <li key={level_number} class="row dated">
          <span class="day">
            <b>{level_number}</b>
          </span>
          <div>
            <h3 dir="auto">{level_name}</h3>
            <p dir="auto">{description}</p>
            <Facts of={members.map((member) => names.get(member) ?? member)} />
          </div>
        </li>
      ))}
    </ol>
  );
}

export function HierarchyView({ name }: { name: string }): VNode {
  return (
    <LoadedPage from={useJson<Hierarchy>(api(['hierarchies', name]))} what="hierarchy" back={hrefOf(['hierarchies'])}>
      {(hierarchy) => {
        const { hierarchy_type, orientation, hierarchy_stats: stats, warnings } = hierarchy;
        const sizes = [counted(stats.total_levels, 'level'), counted(stats.total_entities, 'entity', 'entities')];
        return (
          <Page
            title={subjectOf(name)}
            eyebrow="Hierarchy"
            lead={<Facts of={[inWords(hierarchy_type), inWords(orientation), ...sizes]} />}
          >
            <Warnings of={warnings} />
            <Picture name={name} alt={`${subjectOf(name)}, drawn. Its levels are listed below.`} />
            <Section title="Levels">
              <Levels hierarchy={hierarchy} />
            </Section>
          </Page>
        );
      }}
    </LoadedPage>
  );
}
