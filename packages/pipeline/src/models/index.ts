export { CHECKUP } from '@gistree/engines/openai/setup';
export { forgetSpending, spentBy } from './budget.ts';
export { modelFor } from './connect.ts';
