import type { ComponentChildren, Ref, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface PageProps {
  title: string;
  /** A small line above the title. */
  eyebrow?: ComponentChildren;
  /** What stands under the title. */
  lead?: ComponentChildren;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

/** Names the browser's tab, and takes the focus as a page load would, so that a screen reader says where it is. */
export function Page({ title, eyebrow, lead, tools, children }: PageProps): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    document.title = `${title} · gistree`;
  }, [title]);
  useLayoutEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <>
      <div class="page-head">
        <div>
          {eyebrow && <div class="eyebrow">{eyebrow}</div>}
          <h1 ref={heading} tabIndex={-1} dir="auto" class={title.length > 70 ? 'long' : undefined}>
            {title}
          </h1>
          {lead && <div class="lead">{lead}</div>}
        </div>
        {tools && <div class="tools">{tools}</div>}
      </div>
      {children}
    </>
  );
}

export function Section({
  title,
  count,
  children,
}: {
  title: string;
  count?: number;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="section" aria-label={title}>
      <h2 class="rubric">
        {title} {count ? <span class="count">{count}</span> : null}
      </h2>
      {children}
    </section>
  );
}

/** Short facts on one line. What is not known is left out. */
export function Facts({ of }: { of: ComponentChildren[] }): VNode {
  return (
    <div class="facts">
      {of.filter(Boolean).map((fact, index) => (
        <span key={index}>{fact}</span>
      ))}
    </div>
  );
}

/** For a row of links that scrolls sideways on a phone. */
function useCurrentInSight(current: string | undefined): Ref<HTMLElement> {
  const row = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const link = row.current?.querySelector<HTMLElement>('[aria-current]');
    if (link) row.current?.scrollTo({ left: link.offsetLeft - innerWidth / 2 });
  }, [current]);
  return row;
}

export interface Tab {
  label: ComponentChildren;
  href: string;
  isCurrent: boolean;
}

/** They stay in sight. So does `reminder`, which says where the reader is once the page's title has scrolled away. */
export function Tabs({ label, tabs, reminder }: { label: string; tabs: Tab[]; reminder?: string }): VNode {
  const row = useCurrentInSight(tabs.find(({ isCurrent }) => isCurrent)?.href);
  return (
    <nav ref={row} class="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <a key={tab.href} href={tab.href} aria-current={tab.isCurrent ? 'page' : undefined}>
          {tab.label}
        </a>
      ))}
      {reminder && (
        <bdi class="reminder" aria-hidden="true">
          {reminder}
        </bdi>
      )}
    </nav>
  );
}
