import type { People } from '@gistree/pipeline';
import type { VNode } from 'preact';
import { counted } from '../../format.ts';
import { Filter } from '../../parts/fields.tsx';
import { Facts, Page, Section } from '../../parts/page.tsx';
import { Empty, Loaded } from '../../parts/states.tsx';
import { personHref, type Route } from '../../route.ts';
import { useAbilities } from '../../service/abilities.ts';
import { api } from '../../service/api.ts';
import { useJson } from '../../service/resource.ts';
import { useKept } from '../../visit.ts';
import { type Indexed, Indexing, UNTIL_INDEXED } from '../indexing.tsx';
import { SeriesChoice } from '../series-choice.tsx';
import { Suggestions, shownName } from './rulings.tsx';

const [PAGE, MOST_SUGGESTED] = [50, 8];

export function PeopleView({ query }: Pick<Route, 'query'>): VNode {
  const people = useJson<People & Indexed>(api(['people'], { q: query.q, series: query.series }), UNTIL_INDEXED);
  const [shown, setShown] = useKept('people', PAGE);
  const { mayWrite } = useAbilities();
  return (
    <Page title="People" lead="Everyone who spoke, typed or was given a task.">
      <search class="filters">
        <Filter label="Name" name="q" type="search" placeholder="Anyone" query={query} />
        <SeriesChoice query={query} />
      </search>
      <Loaded from={people}>
        {({ items, suggestions, indexing }) => (
          <div class="columns">
            <div>
              <Indexing of={{ indexing }} />
              <ul class="rows">
                {items.slice(0, shown).map(({ name, labels, meetings, openItems }) => (
                  <li key={name} class="row">
                    <h2>
                      <a class="cover" href={personHref(name)} dir="auto">
                        {shownName(name)}
                      </a>
                    </h2>
                    <Facts
                      of={[
                        counted(meetings, 'meeting'),
                        openItems && <b>{counted(openItems, 'open item')}</b>,
                        labels.length > 1 &&
                          `Also ${labels
                            .filter((label) => label !== name)
                            .map(shownName)
                            .join('; ')}`,
                      ]}
                    />
                  </li>
                ))}
              </ul>
              {!items.length && !indexing && <Empty title="Nobody found" />}
              {items.length > shown && (
                <button type="button" class="more" onClick={() => setShown(shown + PAGE)}>
                  Show more
                </button>
              )}
            </div>
            {mayWrite && suggestions.length > 0 && (
              <div class="aside">
                <Section title="One person?" count={suggestions.length}>
                  <Suggestions of={suggestions.slice(0, MOST_SUGGESTED)} onRuled={people.reload} />
                </Section>
              </div>
            )}
          </div>
        )}
      </Loaded>
    </Page>
  );
}
