<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/web-app_6_0.xsd"
         version="6.0">
  <display-name>Heartwood</display-name>

  <!-- Libraries add no servlets or initializers of their own. -->
  <absolute-ordering/>

  <!-- WildFly would otherwise look for the Jackson provider that jboss-deployment-structure.xml leaves out. -->
  <context-param>
    <param-name>resteasy.preferJacksonOverJsonB</param-name>
    <param-value>false</param-value>
  </context-param>

  <error-page>
    <location>/WEB-INF/error</location>
  </error-page>

  <data-source>
    <name>java:app/jdbc/heartwood</name>
    <class-name>${MPCONFIG=heartwood.pool.class:dev.heartwood.store.ServingDataSource}</class-name>
    <!-- Payara's pool hands out dead connections unless it is told to check them. -->
    <property>
      <name>fish.payara.is-connection-validation-required</name>
      <value>true</value>
    </property>
    <property>
      <name>fish.payara.connection-validation-method</name>
      <value>custom-validation</value>
    </property>
    <property>
      <name>fish.payara.validation-classname</name>
      <value>org.glassfish.api.jdbc.validation.JDBC40ConnectionValidation</value>
    </property>
    <property>
      <name>fish.payara.validate-atmost-once-period-in-seconds</name>
      <value>1</value>
    </property>
    <!-- Otherwise each connection to a database that has fallen silent is waited for in turn. -->
    <property>
      <name>fish.payara.fail-all-connections</name>
      <value>true</value>
    </property>
    <max-pool-size>32</max-pool-size>
    <min-pool-size>2</min-pool-size>
  </data-source>
</web-app>
