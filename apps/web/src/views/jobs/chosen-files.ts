export interface Chosen {
  file: File;
  /** With the folders that were chosen, which may give a title or a date. */
  path: string;
}

const MEDIA = /^(audio|video|image)\//;

export const fromPicker = (files: Iterable<File>): Chosen[] =>
  [...files].map((file) => ({ file, path: file.webkitRelativePath || file.name }));

async function filesUnder(entry: FileSystemEntry): Promise<Chosen[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ file, path: entry.fullPath.replace(/^\//, '') }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Chosen[][] = [];
  // A folder comes a hundred entries at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return found.flat();
    found.push(...(await Promise.all(entries.map(filesUnder))));
  }
}

/** Call it during the drop: the browser takes the items away afterwards. */
export async function fromDrop({ items }: DataTransfer): Promise<Chosen[]> {
  const found = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesUnder(entry) : fromPicker(file ? [file] : []);
  });
  return (await Promise.all(found)).flat();
}

/** A folder's recordings and pictures go by name only: the server lists them as skipped, and they can be gigabytes. */
export function formOf(chosen: Chosen[]): FormData {
  const form = new FormData();
  for (const { file, path } of chosen) {
    const isDirect = !path.includes('/');
    form.append('modified', new Date(file.lastModified).toISOString());
    form.append('direct', String(isDirect));
    form.append('file', !isDirect && MEDIA.test(file.type) ? new Blob([]) : file, path);
  }
  return form;
}
