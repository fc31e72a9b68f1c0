import { contextBridge, ipcRenderer } from 'electron';
import type { Transport } from '#shared/contract';
import { NOTICE_CHANNEL, REQUEST_CHANNEL } from './channels';

const transport: Transport = {
  request: async (request) => {
    const reply: unknown = await ipcRenderer.invoke(REQUEST_CHANNEL, request);
    return typeof reply === 'string' ? (JSON.parse(reply) as unknown) : reply;
  },
  listen: (onNotice) => {
    ipcRenderer.on(NOTICE_CHANNEL, (_event, notice: unknown) => onNotice(notice));
  },
};

contextBridge.exposeInMainWorld('tapwarden', transport);
