import { GistreeError } from '@gistree/core';
import type { WebhookSettings } from '@gistree/worker';
import type { Configuration } from '../configuration.ts';

const SECRET = /^whsec_(?=.{32,88}$)(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

/** Nothing if no address is allowed. It throws for settings with which no call could be made. */
export function webhooksOf({
  webhookUrls,
  webhookSecret = '',
  webhookTimeoutMs,
}: Configuration): Omit<WebhookSettings, 'serverUrl'> | undefined {
  if (!webhookUrls.length) return undefined;
  const urls = webhookUrls.map((address, index) => {
    const parsed = URL.canParse(address) ? new URL(address) : null;
    if (parsed && /^https?:$/.test(parsed.protocol) && !parsed.username && !parsed.password) return parsed.href;
    throw new GistreeError(
      'usage',
      `Address ${index + 1} of GISTREE_WEBHOOK_URLS must be http or https, without a user or a password`,
    );
  });
  if (!SECRET.test(webhookSecret)) {
    const message =
      'GISTREE_WEBHOOK_SECRET must be whsec_ and then 24 to 64 bytes in base64: openssl rand -base64 32 makes those';
    throw new GistreeError('usage', message);
  }
  return { urls, secret: webhookSecret, timeoutMilliseconds: webhookTimeoutMs };
}
