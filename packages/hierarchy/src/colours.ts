import { at } from '@gistree/core';

/** From dark to light, so that the levels stay apart in grey print and for colour-blind readers. */
export const PALETTES = {
  navy: ['#14305c', '#2a6cb8', '#8fc1ee', '#dcecfb'],
  ember: ['#6e1423', '#c2451e', '#f5a95b', '#fde9c4'],
  teal: ['#0b3f4a', '#15797f', '#7fcfc3', '#d9f3ec'],
  violet: ['#33195e', '#6d47b5', '#b9a2ec', '#ebe3fb'],
  sunrise: ['#4a1a5c', '#b03a6b', '#f59a72', '#fde7b0'],
  forest: ['#173f27', '#357a3e', '#a3d184', '#e7f4d3'],
} as const;

export type Palette = keyof typeof PALETTES;

const channelsOf = (colour: string): number[] =>
  [1, 3, 5].map((from) => Number.parseInt(colour.slice(from, from + 2), 16));

export function mix(from: string, to: string, share: number): string {
  const target = channelsOf(to);
  const channels = channelsOf(from).map((value, index) => Math.round(value + (at(target, index) - value) * share));
  return `#${channels.map((value) => value.toString(16).padStart(2, '0')).join('')}`;
}

export function levelColours(palette: Palette, levels: number): string[] {
  const stops = PALETTES[palette];
  // No text reads well on a middle tone, so the upper levels are dark, the lower ones light, and none is between.
  const dark = Math.ceil(levels / 2);
  const spread = (index: number, count: number, alone: number): number => (count > 1 ? index / (count - 1) : alone);
  return Array.from({ length: levels }, (_, level) => {
    const place = level < dark ? spread(level, dark, 0) : 1.85 + 0.9 * spread(level - dark, levels - dark, 0.5);
    const stop = Math.min(stops.length - 2, Math.floor(place));
    return mix(at(stops, stop), at(stops, stop + 1), place - stop);
  });
}

function luminanceOf(colour: string): number {
  const [red = 0, green = 0, blue = 0] = channelsOf(colour).map((value) => {
    return value <= 10 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

export const INK = '#16202e';

/** A text colour with WCAG's contrast of 4.5 on `fill`. White or black always has it. */
export function inkOn(fill: string): string {
  const contrast = (ink: string): number => {
    const [a, b] = [luminanceOf(ink) + 0.05, luminanceOf(fill) + 0.05];
    return Math.max(a / b, b / a);
  };
  return ['#ffffff', INK].find((ink) => contrast(ink) >= 4.5) ?? '#000000';
}
