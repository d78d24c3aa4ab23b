// What can be told without opening a file. This module imports nothing, so that listing a folder stays cheap.

export const TEXT_FORMATS = [
  ...(['text', 'vtt', 'srt', 'sbv', 'csv', 'irc', 'parliament'] as const),
  ...(['zoom-captions', 'zoom-chat', 'teams', 'meet', 'webex', 'webex-chat', 'otter', 'whatsapp'] as const),
];
export const JSON_FORMATS = [
  ...(['messages', 'segments', 'chatgpt', 'claude', 'slack', 'fireflies'] as const),
  ...(['whisper', 'whisper-cpp', 'deepgram', 'assemblyai', 'aws-transcribe', 'rev-ai'] as const),
];

/** The names that `--format` accepts. */
export const FORMATS: readonly string[] = [...TEXT_FORMATS, ...JSON_FORMATS].sort();

/** A file in a folder is opened only if it has one of these, which is then no part of its title. */
export const EXTENSIONS = 'txt text md markdown vtt webvtt srt sbv json jsonl ndjson csv tsv log irc docx zip'.split(
  ' ',
);

export const ADVICE = {
  pdf: 'a PDF cannot be read: export the transcript as .docx, .vtt or .txt instead',
  document: 'this kind of document cannot be read: save it as .docx or .txt instead',
  spreadsheet: 'a spreadsheet cannot be read: if it holds a transcript, save it as .csv',
  archive: 'only .zip archives are opened: unpack this one first',
  recording: "a recording, not a transcript: export the meeting's transcript or captions",
  image: 'an image, not a transcript',
  slides: 'slides, not a transcript',
};

const OTHER_KINDS: [extensions: RegExp, reason: string][] = [
  [/^pdf$/, ADVICE.pdf],
  [/^(?:doc|rtf|odt|pages|gdoc|html?)$/, ADVICE.document],
  [/^(?:xls[xmb]?|ods|numbers|gsheet)$/, ADVICE.spreadsheet],
  [/^(?:7z|rar|tar|t?gz|bz2|xz|zst)$/, ADVICE.archive],
  [
    /^(?:mp[34]|m4[av]|mov|mkv|avi|webm|wm[av]|wav|flac|og[agv]|opus|aac|aiff?|amr|mpe?g|arf|wrf|zoom)$/,
    ADVICE.recording,
  ],
  [/^(?:png|jpe?g|gif|webp|bmp|tiff?|heic|svg|ico)$/, ADVICE.image],
  [/^(?:pptx?|ppsx?|odp|key|gslides)$/, ADVICE.slides],
];

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** In lower case and without the dot; '' where there is none. */
export const extensionOf = (path: string): string => /\.([a-z\d]{1,10})$/i.exec(path)?.[1]?.toLowerCase() ?? '';

/** Why a file that was found in a folder or a zip is not a transcript, or null if it may be one. */
export function reasonToSkip(path: string): string | null {
  const parts = path.split('/').filter((part) => part !== '.' && part !== '..');
  if (parts.some((part) => part.toUpperCase() === '__MACOSX')) return 'macOS metadata';
  if (parts.some((part) => part.startsWith('.'))) return 'a hidden file';
  if (baseName(path).startsWith('~$')) return 'an Office lock file';
  const extension = extensionOf(path);
  if (EXTENSIONS.includes(extension)) return null;
  const known = OTHER_KINDS.find(([extensions]) => extensions.test(extension));
  const kind = extension ? `.${extension} is not a transcript's extension` : 'it has no extension';
  return known?.[1] ?? `${kind}: name the file directly to have it read`;
}

/** The other file that is needed to read this one well: for a day of an unpacked Slack export, its list of users. */
export function companionOf(path: string): string | null {
  const day = /(^|\/)[^/]+\/\d{4}-\d\d-\d\d\.json$/.exec(path);
  return day && `${path.slice(0, day.index)}${day[1]}users.json`;
}
