import type { Hierarchy } from '@gistree/hierarchy/schema';
import type { VNode } from 'preact';
import { counted, inWords, subjectOf } from '../format.ts';
import { Facts, Page, Section } from '../parts/page.tsx';
import { Picture } from '../parts/picture.tsx';
import { Loaded, LoadedPage, More, Warnings } from '../parts/states.tsx';
import { hrefOf, type Route } from '../route.ts';
import { useAbilities } from '../service/abilities.ts';
import { api } from '../service/api.ts';
import { type Page as PageOf, useJson, usePages } from '../service/resource.ts';
import { DropForForm, NewHierarchy } from './new-hierarchy.tsx';

export function Hierarchies({ query }: Pick<Route, 'query'>): VNode {
  const { mayWrite } = useAbilities();
  const hierarchies = usePages<PageOf<{ name: string; subject?: string }>>(api(['hierarchies']));
  return (
    <Page title="Hierarchies" lead="Anything with levels, ordered and drawn.">
      <div class="columns">
        {mayWrite && (
          <Section title="Make one">
            <NewHierarchy draftId={query.draft} />
          </Section>
        )}
        <Section title="In the archive">
          <Loaded from={hierarchies}>
            {({ items }) =>
              items.length ? (
                <ul class="topic-links">
                  {items.map(({ name, subject }) => (
                    <li key={name}>
                      <a href={hrefOf(['hierarchies', name])}>
                        <span>{subjectOf(name, subject)}</span> <span class="place">{name.slice(-8)}</span>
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
  const { mayWrite } = useAbilities();
  return (
    <LoadedPage from={useJson<Hierarchy>(api(['hierarchies', name]))} what="hierarchy" back={hrefOf(['hierarchies'])}>
      {(hierarchy) => {
        const { hierarchy_type, orientation, hierarchy_stats: stats, warnings } = hierarchy;
        const subject = subjectOf(name, hierarchy.subject);
        const sizes = [counted(stats.total_levels, 'level'), counted(stats.total_entities, 'entity', 'entities')];
        return (
          <Page
            title={subject}
            eyebrow="Hierarchy"
            lead={<Facts of={[inWords(hierarchy_type), inWords(orientation), ...sizes]} />}
          >
            {mayWrite && <DropForForm />}
            <Warnings of={warnings} />
            <Picture name={name} alt={`${subject}, drawn. Its levels are listed below.`} />
            <Section title="Levels">
              <Levels hierarchy={hierarchy} />
            </Section>
          </Page>
        );
      }}
    </LoadedPage>
  );
}
