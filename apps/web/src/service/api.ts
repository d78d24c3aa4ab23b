import { addressOf, type Query } from '../route.ts';
import { currentKey, refuseKey } from './key.ts';

/** A refusal in the server's own words. Status 0 means that it did not answer. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const isMissing = (error: unknown): boolean => error instanceof ApiError && error.status === 404;

/** Asking again may help. */
export const isPassing = (error: unknown): boolean =>
  error instanceof ApiError && [0, 502, 503, 504].includes(error.status);

export const api = (path: string[], query?: Query): string => addressOf(['v1', ...path], query);

const unreachable = (): ApiError => new ApiError(0, 'The server does not answer. Is gistree serve still running?');

function refusalOf(status: number, body: string, key: string | null): ApiError {
  if (status === 401) refuseKey(key);
  const fallback = `The server answered with status ${status}`;
  try {
    return new ApiError(status, JSON.parse(body).detail ?? fallback);
  } catch {
    return new ApiError(status, fallback);
  }
}

export async function request(address: string, method = 'GET', body?: object): Promise<Response> {
  const key = currentKey();
  const headers = {
    ...(key && { authorization: `Bearer ${key}` }),
    ...(body && { 'content-type': 'application/json' }),
  };
  const reply = await fetch(address, { method, headers, body: JSON.stringify(body), cache: 'no-store' }).catch(() => {
    throw unreachable();
  });
  if (!reply.ok) throw refusalOf(reply.status, await reply.text(), key);
  return reply;
}

// The server shapes each reply by the schema that its type comes from, so the viewer does not parse it again.
export const getJson = async <T>(address: string): Promise<T> => (await request(address)).json();
export const getText = async (address: string): Promise<string> => (await request(address)).text();
export const post = async <T>(address: string, body?: object, method = 'POST'): Promise<T> =>
  (await request(address, method, body)).json();

/** Posts a form and reports the share that is sent, which `fetch` cannot. */
export function postForm<T>(address: string, form: FormData, onProgress: (share: number) => void): Promise<T> {
  const key = currentKey();
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    call.open('POST', address);
    if (key) call.setRequestHeader('authorization', `Bearer ${key}`);
    call.upload.onprogress = ({ loaded, total }) => onProgress(loaded / (total || 1));
    call.onerror = () =>
      reject(new ApiError(0, 'The upload broke off. The server is away, or it refused this much, or this key.'));
    call.onload = () => {
      if (call.status === 202) resolve(JSON.parse(call.responseText));
      else reject(refusalOf(call.status, call.responseText, key));
    };
    call.send(form);
  });
}

/** A plain link could not carry the key. */
export async function download(address: string, name: string): Promise<void> {
  const bytes = await (await request(address)).arrayBuffer();
  const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
