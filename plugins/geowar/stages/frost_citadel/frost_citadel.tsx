<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="Frost Citadel" tilewidth="64" tileheight="64" tilecount="72" columns="8">
 <image source="frost_citadel_tiles.svg" width="512" height="576"/>
 <tile id="1">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="2">
  <objectgroup draworder="index">
   <object id="2" x="32" y="0" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="3">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="32" height="32"/>
   <object id="2" x="32" y="0" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="4">
  <objectgroup draworder="index">
   <object id="3" x="32" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="5">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="32" height="32"/>
   <object id="3" x="32" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="6">
  <objectgroup draworder="index">
   <object id="2" x="32" y="0" width="32" height="32"/>
   <object id="3" x="32" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="7">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="32" height="32"/>
   <object id="2" x="32" y="0" width="32" height="32"/>
   <object id="3" x="32" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="8">
  <objectgroup draworder="index">
   <object id="4" x="0" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="9">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="32" height="32"/>
   <object id="4" x="0" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="10">
  <objectgroup draworder="index">
   <object id="2" x="32" y="0" width="32" height="32"/>
   <object id="4" x="0" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="11">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="32" height="32"/>
   <object id="2" x="32" y="0" width="32" height="32"/>
   <object id="4" x="0" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="12">
  <objectgroup draworder="index">
   <object id="3" x="32" y="32" width="32" height="32"/>
   <object id="4" x="0" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="13">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="32" height="32"/>
   <object id="3" x="32" y="32" width="32" height="32"/>
   <object id="4" x="0" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="14">
  <objectgroup draworder="index">
   <object id="2" x="32" y="0" width="32" height="32"/>
   <object id="3" x="32" y="32" width="32" height="32"/>
   <object id="4" x="0" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="17">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="18">
  <objectgroup draworder="index">
   <object id="2" x="32" y="0" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="19">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="32" height="32"/>
   <object id="2" x="32" y="0" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="20">
  <objectgroup draworder="index">
   <object id="3" x="32" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="21">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="32" height="32"/>
   <object id="3" x="32" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="22">
  <objectgroup draworder="index">
   <object id="2" x="32" y="0" width="32" height="32"/>
   <object id="3" x="32" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="23">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="32" height="32"/>
   <object id="2" x="32" y="0" width="32" height="32"/>
   <object id="3" x="32" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="24">
  <objectgroup draworder="index">
   <object id="4" x="0" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="25">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="32" height="32"/>
   <object id="4" x="0" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="26">
  <objectgroup draworder="index">
   <object id="2" x="32" y="0" width="32" height="32"/>
   <object id="4" x="0" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="27">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="32" height="32"/>
   <object id="2" x="32" y="0" width="32" height="32"/>
   <object id="4" x="0" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="28">
  <objectgroup draworder="index">
   <object id="3" x="32" y="32" width="32" height="32"/>
   <object id="4" x="0" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="29">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="32" height="32"/>
   <object id="3" x="32" y="32" width="32" height="32"/>
   <object id="4" x="0" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="30">
  <objectgroup draworder="index">
   <object id="2" x="32" y="0" width="32" height="32"/>
   <object id="3" x="32" y="32" width="32" height="32"/>
   <object id="4" x="0" y="32" width="32" height="32"/>
  </objectgroup>
 </tile>
 <tile id="64">
  <animation>
   <frame tileid="64" duration="420"/>
   <frame tileid="65" duration="420"/>
   <frame tileid="66" duration="420"/>
   <frame tileid="65" duration="420"/>
  </animation>
 </tile>
 <tile id="67">
  <animation>
   <frame tileid="67" duration="180"/>
   <frame tileid="68" duration="180"/>
   <frame tileid="69" duration="180"/>
   <frame tileid="68" duration="180"/>
  </animation>
 </tile>
 <wangsets>
  <wangset name="Wall" type="corner" tile="15">
   <wangcolor name="Wall" color="#7cc8f8" tile="15" probability="1"/>
   <wangtile tileid="1" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="2" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="3" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="4" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="5" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="6" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="7" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="8" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="9" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="10" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="11" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="12" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="13" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="14" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="15" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="Chasm" type="corner" tile="31">
   <wangcolor name="Chasm" color="#7058d8" tile="31" probability="1"/>
   <wangtile tileid="17" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="18" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="19" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="20" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="21" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="22" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="23" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="24" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="25" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="26" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="27" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="28" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="29" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="30" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="31" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="Carpet" type="corner" tile="47">
   <wangcolor name="Carpet" color="#40348a" tile="47" probability="1"/>
   <wangtile tileid="33" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="34" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="35" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="36" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="37" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="38" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="39" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="40" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="41" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="42" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="43" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="44" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="45" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="46" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="47" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
 </wangsets>
</tileset>
