import type { App } from './service.ts';

type Shown = { webhook?: unknown; items?: unknown };

function withoutAddress(shown: Shown | null): unknown {
  if (typeof shown?.webhook === 'string') return { ...shown, webhook: `${new URL(shown.webhook).origin}/…` };
  return Array.isArray(shown?.items) ? { ...shown, items: shown.items.map(withoutAddress) } : shown;
}

/** A webhook's path often holds a token, so a read key sees only its host. */
export function hideWebhookAddresses(app: App): void {
  app.addHook('preSerialization', async ({ mayWrite }, _, payload: Shown) =>
    mayWrite ? payload : withoutAddress(payload),
  );
}
