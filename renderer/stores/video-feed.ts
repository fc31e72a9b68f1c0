import type { ServerEvent } from '#shared/contract';

type VideoNotice = Extract<ServerEvent, { type: 'video' | 'video_ended' }>;

/** Packets go straight to their decoder, and never through a store. */
export const viewers = new Map<string, (notice: VideoNotice) => void>();

export const receiveVideo = (notice: VideoNotice): void => viewers.get(notice.device)?.(notice);
