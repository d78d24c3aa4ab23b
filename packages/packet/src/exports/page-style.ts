export const PAGE_STYLE = `
:root { color-scheme: light dark; --ink: #1f2a2e; --soft: #55646a; --line: #d9dfdd; --paper: #fcfbf8; --link: #0b6b63; --mark: #ffeeb0 }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e4e9e7; --soft: #a3b0ae; --line: #384244; --paper: #171c1e; --link: #6fd0c5; --mark: #574a14 }
}
body { max-width: 46rem; margin: 0 auto; padding: 2rem 1.25rem 6rem; font: 1rem/1.6 system-ui, sans-serif; color: var(--ink); background: var(--paper); overflow-wrap: anywhere }
h1 { font-size: 1.9rem; line-height: 1.2; margin-bottom: .25rem }
h2 { font-size: 1.2rem; margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid var(--line) }
h3 { font-size: 1rem; margin-top: 2rem }
a { color: var(--link) }
li { margin: .5rem 0 }
small, .facts, time { color: var(--soft) }
.warning { padding: .5rem 1rem; border-left: 4px solid #c98a12 }
summary { cursor: pointer; font-weight: 600; padding: .2rem 0 }
details details { margin-left: .3rem; padding-left: 1rem; border-left: 1px solid var(--line) }
details p { margin: .25rem 0 .5rem }
.speech { white-space: pre-wrap }
img { max-width: 100%; height: auto; background: #fff; border-radius: 6px }
span[id] { scroll-margin-top: 30vh }
:target { background: var(--mark) }
`;
