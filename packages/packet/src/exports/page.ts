import {
  at,
  durationOf,
  floorIndex,
  formatClock,
  formatLength,
  type Item,
  type MeetingRecord,
  speakersOf,
  type TreeNode,
} from '@gistree/core';
import { isSure, isTentative, NOT_SOUGHT } from '../sections/items.ts';
import { headingsAbove, paragraphsOf, voiceOf } from '../sections/transcript.ts';
import { MeetingView } from '../view.ts';
import { Html, html } from './html.ts';
import { PAGE_STYLE } from './page-style.ts';

const PAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

function itemOf(view: MeetingView, item: Item): Html {
  const { utterance, quote } = at(view.quotesOf(item), 0);
  const { speaker } = at(view.record.utterances, utterance);
  const owner = 'assignee' in item && item.assignee && html`<b>${item.assignee}:</b> `;
  const due = 'due' in item && item.due && ` (due ${item.due})`;
  return html`<li>${owner}${item.text}${isTentative(item) && ' (tentative)'}${due}<br><small><a href="#u${utterance}">${view.when(utterance)}</a> ${speaker && `${speaker}: `}“${quote}”</small></li>`;
}

function itemList(view: MeetingView, heading: string, items: Item[]): Html {
  const list = (some: Item[]): Html => html`<ul>${some.map((item) => itemOf(view, item))}</ul>`;
  const [sure, unsure] = [items.filter(isSure), items.filter((item) => !isSure(item))];
  const folded =
    unsure.length > 0 && html`<details><summary>${unsure.length} unsure</summary>${list(unsure)}</details>`;
  return html`<h2>${heading}</h2>${sure.length ? list(sure) : html`<p class="facts">Nothing clear was found.</p>`}${folded}`;
}

function outlineOf(view: MeetingView): Html {
  let offset = 0;
  const visit = (node: TreeNode): Html => {
    const utterance = floorIndex(view.record.offsets, offset);
    if ('body' in node) offset += node.body.length;
    const below =
      'body' in node
        ? html`<p><a href="#u${utterance}">Read it, from ${view.when(utterance)}</a></p>`
        : node.subnodes.map(visit);
    return html`<details${node === view.tree && ' open'}><summary>${node.headline}</summary><p>${node.summary}</p>${below}</details>`;
  };
  return visit(view.tree);
}

function transcriptOf(view: MeetingView): Html[] {
  const { utterances, topics } = view.record;
  return paragraphsOf(view).map((indexes) => {
    const first = at(indexes, 0);
    const { start, channel } = at(utterances, first);
    const voice = voiceOf(at(utterances, first));
    const topic = at(topics, view.topicAt(first));
    const speech = indexes.map(
      (index) =>
        html`${channel === 'notes' ? html`<br>` : ' '}<span id="u${index}">${at(utterances, index).text}</span>`,
    );
    const label = [start !== null && html`<time>${formatClock(start)}</time> `, voice && html`<b>${voice}:</b>`];
    const own = headingsAbove(view, first).map((title) => html`<h4>${title}</h4>`);
    return html`${topic.first === first && html`<h3>${topic.title}</h3>`}${own}<p class="speech">${label}${speech}</p>\n`;
  });
}

/** A whole meeting as one file that needs no script and no network, so that it can be mailed. Null is an unknown language. */
export function renderPage(record: MeetingRecord, tree: TreeNode, language: string | null, picture?: Buffer): string {
  const view = new MeetingView(record, tree);
  const duration = durationOf(record.utterances);
  const facts = [
    record.date?.slice(0, 16).replace('T', ' '),
    duration && formatLength(duration),
    speakersOf(record.utterances).join('; '),
  ];
  const warnings = [
    ...(record.status === 'partial'
      ? [record.cutShort ? 'This meeting was cut short.' : 'These notes are partial.']
      : []),
    ...record.warnings,
  ];
  const items = record.itemsSought
    ? [
        itemList(view, 'Decided', record.decisions),
        itemList(view, 'Who does what', record.actionItems),
        itemList(
          view,
          'Left open',
          record.questions.filter(({ answer }) => !answer),
        ),
        record.ideas.length > 0 && itemList(view, 'Ideas', record.ideas),
      ]
    : html`<p class="warning">${NOT_SOUGHT}</p>`;
  return html`<!doctype html>
<html lang="${language ?? 'und'}"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${PAGE_POLICY}">
<title>${record.title}</title><style>${new Html(PAGE_STYLE)}</style></head>
<body><main><h1>${record.title}</h1><p class="facts">${facts.filter(Boolean).join(' · ')}</p>
${warnings.map((warning) => html`<p class="warning">${warning}</p>`)}
${record.summary.split(/\n\s*\n/).map((paragraph) => html`<p>${paragraph}</p>`)}
${items}
<h2>Outline</h2>${outlineOf(view)}
${picture && html`<p><img alt="The topics of the meeting" src="data:image/svg+xml;base64,${picture.toString('base64')}"></p>`}
<h2>Transcript</h2>
${transcriptOf(view)}
<p class="facts">Session ${record.sessionId}. Notes by gistree's ${record.engine} engine.</p></main></body></html>
`.markup;
}
