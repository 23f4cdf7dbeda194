<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="stone" tilewidth="16" tileheight="16" tilecount="32" columns="8">
 <image source="stone.png" width="128" height="64"/>
 <tile id="14">
  <animation>
   <frame tileid="14" duration="120"/>
   <frame tileid="15" duration="120"/>
   <frame tileid="16" duration="120"/>
   <frame tileid="17" duration="120"/>
  </animation>
 </tile>
 <tile id="18">
  <properties>
   <property name="low" type="bool" value="true"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="18" duration="260"/>
   <frame tileid="19" duration="260"/>
   <frame tileid="20" duration="260"/>
   <frame tileid="21" duration="260"/>
  </animation>
 </tile>
 <tile id="30">
  <animation>
   <frame tileid="30" duration="220"/>
   <frame tileid="31" duration="220"/>
  </animation>
 </tile>
</tileset>
