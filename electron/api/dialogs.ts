/** The system's own dialogs, which only the desktop has. Each gives undefined if the person cancels. */
export interface Dialogs {
  chooseFolder: () => Promise<string | undefined>;
  chooseFiles: (extensions: string[]) => Promise<string[]>;
  openInBrowser: (url: string) => Promise<void>;
  /** Where to save a file. The person has agreed to replace one that is there. */
  chooseFile: (name: string) => Promise<string | undefined>;
}
