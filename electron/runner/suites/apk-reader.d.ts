declare module '@devicefarmer/adbkit-apkreader' {
  interface Manifest {
    package: string;
    split?: string;
    versionCode?: number;
    versionName?: string;
  }
  const ApkReader: { open(file: string): Promise<{ readManifest(): Promise<Manifest> }> };
  export default ApkReader;
}
