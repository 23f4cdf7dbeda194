<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="light" tilewidth="80" tileheight="80" tilecount="3" columns="3" objectalignment="center">
 <image source="light.png" width="240" height="80"/>
 <tile id="0">
  <animation>
   <frame tileid="0" duration="130"/>
   <frame tileid="1" duration="130"/>
   <frame tileid="2" duration="130"/>
   <frame tileid="1" duration="130"/>
   <frame tileid="0" duration="130"/>
   <frame tileid="2" duration="130"/>
  </animation>
 </tile>
</tileset>
