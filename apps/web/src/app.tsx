import type { VNode } from 'preact';
import { useEffect, useErrorBoundary } from 'preact/hooks';
import icon from './icon.svg';
import { Page } from './parts/page.tsx';
import { Problem } from './parts/problem.tsx';
import { Empty, Loaded } from './parts/states.tsx';
import { go, hrefOf, type Route, useRoute } from './route.ts';
import { type Abilities, AbilitiesContext } from './service/abilities.ts';
import { api } from './service/api.ts';
import { forgetKey, useAccess } from './service/key.ts';
import { useJson } from './service/resource.ts';
import { Archive } from './views/archive.tsx';
import { Dialogues, DialogueView } from './views/dialogues.tsx';
import { DigestView } from './views/digest.tsx';
import { Hierarchies, HierarchyView } from './views/hierarchies.tsx';
import { Home } from './views/home.tsx';
import { Actions } from './views/items/actions.tsx';
import { DropTarget } from './views/jobs/drop-target.tsx';
import { JobView } from './views/jobs/job.tsx';
import { Jobs } from './views/jobs/jobs.tsx';
import { Schedules } from './views/jobs/schedules.tsx';
import { type Upload, UploadStatus, useUpload } from './views/jobs/upload.tsx';
import { KeyForm } from './views/key-form.tsx';
import { Meeting } from './views/meeting/meeting.tsx';
import { PeopleView } from './views/people/people.tsx';
import { PersonView } from './views/people/person.tsx';
import { Search } from './views/search/search.tsx';
import { SeriesView } from './views/series.tsx';

const SECTIONS = {
  meetings: 'Meetings',
  search: 'Search',
  actions: 'Actions',
  people: 'People',
  digest: 'Digest',
  dialogues: 'Dialogues',
  hierarchies: 'Hierarchies',
  jobs: 'Jobs',
  schedules: 'Schedules',
};

const READ_ONLY = 'This key is read-only: it shows everything and changes nothing.';

function View({ route, upload }: { route: Route; upload: Upload }): VNode {
  const [crash] = useErrorBoundary();
  const { query } = route;
  const [section, id, ...rest] = route.path;
  if (crash) {
    return (
      <Page title="This page could not be shown">
        <Problem error={crash} retry={() => location.reload()} />
      </Page>
    );
  }
  if (!section) return Object.keys(query).length ? <Archive query={query} /> : <Home />;
  if (section === 'series') return id ? <SeriesView name={id} tab={rest[0]} /> : <Home />;
  if (section === 'people') return id ? <PersonView name={id} tab={rest[0]} /> : <PeopleView query={query} />;
  if (section === 'digest') return <DigestView query={query} />;
  if (section === 'meetings') return id ? <Meeting id={id} path={rest} query={query} /> : <Archive query={query} />;
  if (section === 'search') return <Search query={query} />;
  if (section === 'actions') return <Actions query={query} />;
  if (section === 'dialogues') return id ? <DialogueView id={id} query={query} /> : <Dialogues />;
  if (section === 'hierarchies') return id ? <HierarchyView name={id} /> : <Hierarchies query={query} />;
  if (section === 'jobs') return id ? <JobView id={id} query={query} /> : <Jobs upload={upload} />;
  if (section === 'schedules') return <Schedules />;
  return (
    <Page title="No such page">
      <Empty title="This address leads nowhere">
        <a href="#/">Go to the archive</a>
      </Empty>
    </Page>
  );
}

/** Everything that needs the server's consent. No view is shown before it is known what the key allows. */
function Content({ route }: { route: Route }): VNode {
  const abilities = useJson<Abilities>(api(['access']));
  const upload = useUpload(route);
  const [section, id] = route.path;
  const hasOwnTarget = section === 'hierarchies' && abilities.data?.mayWrite;
  return (
    <Loaded from={abilities}>
      {(allowed) => (
        <AbilitiesContext.Provider value={allowed}>
          {!allowed.mayWrite && <p class="read-only">{READ_ONLY}</p>}
          <UploadStatus upload={upload} />
          <View key={[section, id].join('/')} route={route} upload={upload} />
          {!hasOwnTarget && (
            <DropTarget
              words={allowed.mayWrite ? 'Drop to add to the archive' : READ_ONLY}
              onDrop={(chosen) => allowed.mayWrite && upload.start(chosen)}
            />
          )}
        </AbilitiesContext.Provider>
      )}
    </Loaded>
  );
}

function searchOnSlash(event: KeyboardEvent): void {
  const isTyping = event.target instanceof Element && event.target.matches('input, textarea, select');
  if (event.key !== '/' || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  const box = document.querySelector<HTMLElement>('input[type=search]');
  if (box) box.focus();
  else go(hrefOf(['search']));
}

export function App(): VNode {
  const route = useRoute();
  const { key, isRefused } = useAccess();
  const [section] = route.path;

  useEffect(() => {
    addEventListener('keydown', searchOnSlash);
    return () => removeEventListener('keydown', searchOnSlash);
  }, []);

  return (
    <>
      <header class="masthead">
        <button type="button" class="skip" onClick={() => document.querySelector<HTMLElement>('main h1')?.focus()}>
          Skip to the content
        </button>
        <a class="brand" href="#/">
          <img src={icon} alt="" width="24" height="24" />
          gistree
        </a>
        <nav aria-label="Sections" hidden={isRefused}>
          {Object.entries(SECTIONS).map(([name, label]) => (
            <a key={name} href={hrefOf([name])} aria-current={name === section ? 'page' : undefined}>
              {label}
            </a>
          ))}
        </nav>
        {key && !isRefused && (
          <button type="button" class="quiet" onClick={forgetKey}>
            Forget the key
          </button>
        )}
      </header>
      <main>{isRefused ? <KeyForm wasWrong={key !== null} /> : <Content key={key} route={route} />}</main>
    </>
  );
}
