@echo off
rem The command line of the installed app: the app's own Electron, run as Node.
setlocal DisableDelayedExpansion
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Tapwarden.exe" "%~dp0..\app.asar\dist\cli\main.cjs" %*
exit /b %ERRORLEVEL%
