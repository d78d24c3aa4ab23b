export { forgetSpending, spentBy } from './budget.ts';
export { modelFor } from './connect.ts';
