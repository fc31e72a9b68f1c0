; An upgrade also runs the uninstaller, and keeps the command line on the PATH.
!macro customUnInstall
  ${ifNot} ${isUpdated}
    nsExec::Exec '"$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -NonInteractive -ExecutionPolicy Bypass -File "$INSTDIR\resources\user-path.ps1" -Remove'
    Pop $0
  ${endIf}
!macroend
