<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE payara-web-app PUBLIC "-//Payara.fish//DTD Payara Server 4 Servlet 3.0//EN"
  "https://raw.githubusercontent.com/payara/Payara-Server-Documentation/master/schemas/payara-web-app_4.dtd">
<payara-web-app>
  <!-- The WAR's Jackson wins over the server's. -->
  <class-loader delegate="false"/>
  <!-- No library holds beans, and scanning them doubles the time to start. -->
  <scanning-exclude>*</scanning-exclude>
</payara-web-app>
