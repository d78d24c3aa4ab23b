#!/usr/bin/env node
await import('../apps/cli/dist/main.js');
