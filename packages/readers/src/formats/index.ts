import type { JsonFormat, TextFormat } from '../format.ts';
import type { JSON_FORMATS, TEXT_FORMATS } from '../names.ts';
import { assemblyai } from './assemblyai.ts';
import { awsTranscribe } from './aws-transcribe.ts';
import { chatgpt } from './chatgpt.ts';
import { claude } from './claude.ts';
import { csv } from './csv.ts';
import { deepgram } from './deepgram.ts';
import { fireflies } from './fireflies.ts';
import { irc } from './irc.ts';
import { meet } from './meet.ts';
import { messages } from './messages.ts';
import { otter } from './otter.ts';
import { parliament } from './parliament.ts';
import { revAi } from './rev-ai.ts';
import { sbv } from './sbv.ts';
import { segments } from './segments.ts';
import { slack } from './slack.ts';
import { srt } from './srt.ts';
import { teams } from './teams.ts';
import { text } from './text.ts';
import { vtt } from './vtt.ts';
import { webex, webexChat } from './webex.ts';
import { whatsapp } from './whatsapp.ts';
import { whisper, whisperCpp } from './whisper.ts';
import { zoomCaptions } from './zoom-captions.ts';
import { zoomChat } from './zoom-chat.ts';

// The first format that recognises a file reads it, so the more particular come first.

export const TEXT_READERS: Record<(typeof TEXT_FORMATS)[number], TextFormat> = {
  vtt,
  csv,
  'zoom-chat': zoomChat,
  teams,
  srt,
  sbv,
  'zoom-captions': zoomCaptions,
  meet,
  webex,
  'webex-chat': webexChat,
  otter,
  irc,
  whatsapp,
  parliament,
  text,
};

export const JSON_READERS: Record<(typeof JSON_FORMATS)[number], JsonFormat> = {
  chatgpt,
  claude,
  slack,
  messages,
  'whisper-cpp': whisperCpp,
  deepgram,
  'aws-transcribe': awsTranscribe,
  'rev-ai': revAi,
  assemblyai,
  whisper,
  fireflies,
  segments,
};
