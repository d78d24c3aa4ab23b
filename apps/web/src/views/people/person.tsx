import type { MeetingPage, People, Person } from '@gistree/pipeline';
import type { VNode } from 'preact';
import { counted } from '../../format.ts';
import { onSubmit } from '../../parts/fields.tsx';
import { Facts, Page, Section, Tabs } from '../../parts/page.tsx';
import { Problem } from '../../parts/problem.tsx';
import { Loaded, LoadedPage } from '../../parts/states.tsx';
import { hrefOf, personHref } from '../../route.ts';
import { useAbilities } from '../../service/abilities.ts';
import { api } from '../../service/api.ts';
import { useJson } from '../../service/resource.ts';
import { useTask } from '../../service/task.ts';
import { type Indexed, Indexing, UNTIL_INDEXED } from '../indexing.tsx';
import { SureFirst } from '../items/found-items.tsx';
import { MeetingsByMonth } from '../meeting-list.tsx';
import { rule, Suggestions, shownName } from './rulings.tsx';

const TABS = { '': 'Items', meetings: 'Meetings', names: 'Names' };

/** The routes' filters take the start of a name, which others may share; these views keep what is this person's. */
const filterNameOf = ({ name }: Person): string => name.replace(/@\d{4}-.*/, '');

function MeetingsOf({ person }: { person: Person }): VNode {
  const { sessionIds, meetings } = person;
  const filter = { person: filterNameOf(person) };
  const address = api(['meetings'], { ...filter, from: sessionIds.at(-1)?.slice(0, 10), limit: 1000 });
  return (
    <>
      <Loaded from={useJson<MeetingPage>(address)}>
        {({ items }) => <MeetingsByMonth items={items.filter(({ sessionId }) => sessionIds.includes(sessionId))} />}
      </Loaded>
      {!meetings && <p class="none">They were given tasks, but spoke in no meeting under this name.</p>}
      {meetings > sessionIds.length && (
        <a class="button more" href={hrefOf(['meetings'], filter)}>
          Earlier meetings
        </a>
      )}
    </>
  );
}

function Names({ person, people, reload }: { person: Person; people: People; reload(): void }): VNode {
  const [task, { mayWrite }] = [useTask(), useAbilities()];
  const suggestions = people.suggestions.filter(({ names }) => names.includes(person.name));
  const merge = ({ other = '' }): void => task.run(() => rule('merge', [person.name, other.trim()]).then(reload));
  return (
    <div class="columns">
      <div>
        <Section title="As meetings have it">
          <ul class="rows">
            {person.labels.map((label) => (
              <li key={label} class="row split">
                <bdi>{shownName(label)}</bdi>
                {mayWrite && person.labels.length > 1 && (
                  <button
                    type="button"
                    class="link"
                    onClick={() => task.run(() => rule('split', [label]).then(reload))}
                  >
                    This is someone else
                  </button>
                )}
              </li>
            ))}
          </ul>
        </Section>
        <Problem error={task.error} />
        {mayWrite && (
          <form key={person.labels.length} class="filters" onSubmit={onSubmit(merge)}>
            <label class="field search">
              <span>The same person as</span>
              <input name="other" list="people" autocomplete="off" required />
            </label>
            <datalist id="people">
              {people.items.map(({ name }) => name !== person.name && <option key={name} value={name} />)}
            </datalist>
            <button type="submit" class="primary" aria-busy={task.isRunning}>
              Merge
            </button>
          </form>
        )}
      </div>
      {mayWrite && suggestions.length > 0 && (
        <div class="aside">
          <Section title="One person?">
            <Suggestions of={suggestions} onRuled={reload} />
          </Section>
        </div>
      )}
    </div>
  );
}

/** Any of a person's labels leads to them, so an address outlasts a merge. */
export function PersonView({ name, tab = '' }: { name: string; tab: string | undefined }): VNode {
  const resource = useJson<People & Indexed>(api(['people']), UNTIL_INDEXED);
  return (
    <LoadedPage from={resource} what="person" back={hrefOf(['people'])}>
      {(people) => {
        const person =
          people.items.find((one) => one.name === name) ?? people.items.find(({ labels }) => labels.includes(name));
        if (!person) {
          return (
            <Page title={people.indexing ? name : 'No such person'}>
              <Indexing of={people} />
              <a href={hrefOf(['people'], { q: name })}>Look among the people</a>
            </Page>
          );
        }
        const [labels, owner] = [new Set([person.name, ...person.labels]), filterNameOf(person)];
        return (
          <Page
            title={shownName(person.name)}
            eyebrow="Person"
            lead={<Facts of={[counted(person.meetings, 'meeting'), counted(person.openItems, 'open item')]} />}
            tools={
              <a class="button" href={hrefOf(['search'], { speaker: owner })}>
                Search what they said
              </a>
            }
          >
            <Indexing of={people} />
            <Tabs
              label="This person"
              tabs={Object.entries(TABS).map(([each, label]) => ({
                label,
                href: each ? hrefOf(['people', name, each]) : personHref(name),
                isCurrent: each === tab,
              }))}
            />
            {tab === 'names' && <Names person={person} people={people} reload={resource.reload} />}
            {tab === 'meetings' && <MeetingsOf person={person} />}
            {tab === '' && (
              <SureFirst
                filter={{ owner }}
                order="meeting"
                what="action items"
                isWanted={(item) => labels.has(String(item.owner)) || labels.has(`${item.owner}@${item.sessionId}`)}
              />
            )}
          </Page>
        );
      }}
    </LoadedPage>
  );
}
