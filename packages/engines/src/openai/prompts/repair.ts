export const repairInstructions = (problem: string): string =>
  `Your reply could not be used: ${problem}\nReply again with the whole JSON object, corrected, and nothing else.`;
