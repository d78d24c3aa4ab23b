import type { TrackedItem } from '@gistree/search/schema';
import type { VNode } from 'preact';
import { at, groupBy } from '../../core.ts';
import { counted, nameOfMeeting } from '../../format.ts';
import { Empty, Loaded, More } from '../../parts/states.tsx';
import type { Query } from '../../route.ts';
import { api } from '../../service/api.ts';
import { usePages } from '../../service/resource.ts';
import { useKept } from '../../visit.ts';
import { type Found, Indexing, UNTIL_INDEXED } from '../indexing.tsx';
import { ItemShelf } from './item-list.tsx';
import { hasDay } from './marking.tsx';

export const NOBODY = 'Nobody named';

export type Order = 'owner' | 'meeting' | 'due';

function groupsOf(items: TrackedItem[], order: Order): [title: string, items: TrackedItem[]][] {
  if (order === 'due')
    return [...groupBy(items, (item) => (hasDay(item) ? 'With a day' : item.due ? 'Due in words' : 'No due date'))];
  if (order === 'meeting')
    return [...groupBy(items, ({ sessionId }) => sessionId).values()].map((own) => [nameOfMeeting(at(own, 0)), own]);
  const groups = [...groupBy(items, ({ owner }) => owner ?? NOBODY)];
  return groups.sort(([a], [b]) => Number(a === NOBODY) - Number(b === NOBODY) || a.localeCompare(b));
}

interface FoundItemsProps {
  filter: Query;
  order: Order;
  /** What they are, in the plural. */
  what: string;
  isWanted?(item: TrackedItem): boolean;
}

export function FoundItems({ filter, order, what, isWanted = () => true }: FoundItemsProps): VNode {
  const address = api(['actions'], { ...filter, sort: order === 'due' ? 'due' : null });
  const found = usePages<Found<TrackedItem> & { dueInWords?: number }>(address, UNTIL_INDEXED);
  return (
    <>
      <Loaded from={found}>
        {(list) => (
          <>
            <Indexing of={list} />
            {list.next && (
              <p class="tally">These are the first {list.items.length}. Others join them with “Show more”.</p>
            )}
            {list.dueInWords ? (
              <p class="notice">
                Left out, because the due date is in words: {counted(list.dueInWords, 'item')}. To see such items, order
                by due date without this filter.
              </p>
            ) : null}
            {groupsOf(list.items.filter(isWanted), order).map(([title, items]) => (
              <ItemShelf
                key={`${title} ${order === 'meeting' && items[0]?.sessionId}`}
                {...{ title, items }}
                known={order === 'due' ? undefined : order}
              />
            ))}
            {!list.items.some(isWanted) && !list.indexing && <Empty title={`No ${what} found`} />}
          </>
        )}
      </Loaded>
      <More of={found} />
    </>
  );
}

/** For a page that has no filters: the sure items, and the unsure ones too if the reader asks. */
export function SureFirst({ filter, ...rest }: FoundItemsProps): VNode {
  const [isAll, setAll] = useKept('unsure too', false);
  return (
    <>
      <label class="check tally">
        <input type="checkbox" checked={isAll} onChange={() => setAll(!isAll)} />
        Show unsure items too
      </label>
      <FoundItems {...rest} filter={{ ...filter, unsure: isAll ? 'true' : null }} />
    </>
  );
}
