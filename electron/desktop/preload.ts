import { contextBridge, ipcRenderer } from 'electron';
import type { Transport } from '../../shared/contract';
import { NOTICE_CHANNEL, REQUEST_CHANNEL } from './channels';

const transport: Transport = {
  request: (request) => ipcRenderer.invoke(REQUEST_CHANNEL, request),
  listen: (onNotice) => {
    ipcRenderer.on(NOTICE_CHANNEL, (_event, notice: unknown) => onNotice(notice));
  },
};

contextBridge.exposeInMainWorld('tapwarden', transport);
