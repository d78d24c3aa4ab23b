const FORMATS = 'readers|tree|packet|dialogue|hierarchy|across';
const OUTSIDE = '^(node:)?(fs|net|https?|http2|dgram|dns|tls|child_process)(/|$)';
const CLIENTS = 'node_modules/(@aws-sdk|openai|bullmq|ioredis|@electric-sql)/';

/** Each folder of the pipeline imports only those before it, type imports included. */
const LAYERS =
  'store archive told run models sources meetings documents knowledge verify batch jobs removal threads'.split(' ');
const PIPELINE = '^packages/pipeline/src/';

const rule = (name, from, to) => ({ name, severity: 'error', from, to });

// Imports point one way: apps, then pipeline and queue, then the other packages, then core.
export default {
  forbidden: [
    rule('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    rule('packages-import-no-app', { path: '^packages/' }, { path: '^apps/' }),
    rule('only-cli-imports-apps', { path: '^apps/(?!cli/)([^/]+)/' }, { path: '^apps/', pathNot: '^apps/$1/' }),
    rule('core-imports-no-package', { path: '^packages/core/' }, { path: '^packages/(?!core/)' }),
    rule(
      'nothing-below-imports-pipeline-or-queue',
      { path: '^packages/([^/]+)/' },
      { path: '^packages/(pipeline|queue)/', pathNot: '^packages/$1/' },
    ),
    rule('formats-are-pure', { path: `^packages/(${FORMATS})/` }, { path: '^packages/(storage|engines)/' }),
    rule(
      'only-adapters-reach-outside',
      { path: '^packages/', pathNot: '^packages/(storage|queue|search|engines/src/openai)/' },
      { path: [OUTSIDE, CLIENTS] },
    ),
    ...LAYERS.map((layer, index) =>
      rule(
        `${layer}-imports-only-earlier-layers`,
        { path: `${PIPELINE}${layer}/` },
        { path: PIPELINE, pathNot: `${PIPELINE}(${LAYERS.slice(0, index + 1).join('|')})/` },
      ),
    ),
    rule(
      'every-pipeline-folder-is-a-layer',
      { path: PIPELINE, pathNot: `${PIPELINE}((${LAYERS.join('|')})/|index\\.ts$)` },
      {},
    ),
    rule('imports-resolve', {}, { couldNotResolve: true }),
  ],
  options: {
    exclude: { path: ['\\.test\\.ts$', '^(apps|packages)/[^/]+/(dist|build\\.js)', '(^|/)testing/'] },
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
};
