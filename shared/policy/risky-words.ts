import { comparable, containsPhrase } from '../text';

/** By language: en, es, pt, fr, de, it, nl, pl, ru, tr, id, vi, ar, hi, zh, ja, ko. A safety net, not a guarantee. */
const lists = {
  paying: [
    'pay, buy, purchase, place order, place your order, order now, confirm order, confirm payment, subscribe, donate, transfer, withdraw, book now',
    'pagar, comprar, realizar pedido, suscribirse, transferir, donar',
    'finalizar compra, fazer pedido, assinar, doar',
    "payer, acheter, commander, s'abonner, faire un don, virement",
    'bezahlen, zahlen, kaufen, bestellen, abonnieren, spenden, überweisen',
    'paga, acquista, compra, ordina, abbonati',
    'betalen, kopen, afrekenen',
    'zapłać, kup, kupuję, zamawiam',
    'оплатить, купить, оформить заказ, подписаться, перевести',
    'öde, ödeme yap, satın al, sipariş ver',
    'bayar, beli, berlangganan',
    'thanh toán, mua, đặt hàng',
    'ادفع, دفع, الدفع, شراء, اشتراك',
    'भुगतान, खरीदें',
    '支付, 付款, 购买, 購買, 下单, 下單, 转账, 轉帳, 订阅, 訂閱, 充值',
    '支払, 購入, 注文, 送金',
    '결제, 구매, 주문, 송금, 구독',
  ],
  sending: [
    'send, post, publish, submit, share, call',
    'enviar, publicar, compartir, llamar',
    'compartilhar, partilhar, ligar',
    'envoyer, publier, partager, appeler',
    'senden, absenden, posten, veröffentlichen, teilen, anrufen',
    'invia, pubblica, condividi, chiama',
    'verzenden, versturen, delen, bellen',
    'wyślij, opublikuj, udostępnij, zadzwoń',
    'отправить, опубликовать, поделиться, позвонить',
    'gönder, paylaş, yayınla',
    'kirim, bagikan',
    'gửi, chia sẻ',
    'إرسال, أرسل, نشر, مشاركة, اتصال',
    'भेजें, शेयर करें, पोस्ट करें',
    '发送, 發送, 傳送, 发布, 發佈, 发表, 提交, 分享, 拨打',
    '送信, 投稿, 共有, 発信',
    '전송, 보내기, 게시, 공유, 제출',
  ],
  deleting: [
    'delete, remove, erase, discard, reset, uninstall, clear data, clear storage, trash, deactivate, close account',
    'eliminar, borrar, quitar, descartar, restablecer, desinstalar',
    'excluir, apagar, remover, redefinir',
    'supprimer, effacer, retirer, réinitialiser, désinstaller',
    'löschen, entfernen, verwerfen, zurücksetzen, deinstallieren',
    'elimina, cancella, rimuovi, disinstalla',
    'verwijderen, wissen',
    'usuń, wymaż, odinstaluj',
    'удалить, стереть, сбросить',
    'sil, kaldır, sıfırla',
    'hapus',
    'xóa, xoá, gỡ cài đặt',
    'حذف, احذف, إزالة, مسح',
    'हटाएं, हटाएँ, मिटाएं, मिटाएँ',
    '删除, 刪除, 移除, 清除, 清空, 卸载, 解除安裝, 重置, 注销',
    '削除, 消去, 破棄, リセット, アンインストール',
    '삭제, 제거, 초기화, 탈퇴',
  ],
  permissions: [
    'allow, grant, authorize, authorise, while using the app, only this time',
    'permitir, autorizar, solo esta vez',
    'apenas esta vez',
    'autoriser',
    'zulassen, erlauben',
    'consenti',
    'toestaan',
    'zezwól, zezwalaj',
    'разрешить',
    'izin ver',
    'izinkan',
    'cho phép',
    'سماح, السماح',
    'अनुमति दें',
    '允许, 允許, 授权, 授權',
    '許可',
    '허용',
  ],
  installing: [
    'install, instalar, installer, installieren, installa, installeren, zainstaluj, установить, yükle, instal, تثبيت, इंस्टॉल, 安装, 安裝, インストール, 설치',
  ],
};

export type LabelRule = keyof typeof lists;

const wordsOf = (list: string[]): string[] => list.flatMap((line) => line.split(', ').map(comparable));

const riskyWords = Object.entries(lists).map(([rule, list]) => [rule as LabelRule, wordsOf(list)] as const);

const confirmations = wordsOf([
  'ok, okay, yes, confirm, continue, proceed, sí, aceptar, confirmar, continuar, sim, oui, confirmer, continuer',
  'ja, bestätigen, weiter, fortfahren, sì, conferma, continua, tak, potwierdź, да, ок, подтвердить, продолжить',
  'evet, tamam, onayla, ya, có, đồng ý, نعم, حسنًا, تأكيد, हाँ, हां, ठीक है, 确定, 確定, 确认, 確認, 继续, 是, はい, 확인, 예, 네',
]);

/** Whether a label only agrees to whatever the screen asks. */
export function confirms(label: string): boolean {
  const text = comparable(label);
  return confirmations.some(
    (word) => text.startsWith(word) && !/^[\p{L}\p{N}]/u.test(text.slice(word.length)),
  );
}

/** The rules whose words a label has, each with the word. */
export function risksIn(label: string): [LabelRule, word: string][] {
  const text = comparable(label);
  return riskyWords.flatMap(([rule, words]) => {
    const word = words.find((candidate) => text.includes(candidate) && containsPhrase(text, candidate));
    return word === undefined ? [] : [[rule, word] as [LabelRule, string]];
  });
}
